import os

import mss
import mss.tools

from skills.kit import Context, Result, SkillError
from skills.running.words import _


def screen_capture(context: Context, monitor: int = 0) -> Result:
    """截取屏幕，把图片发给对方。"""
    # Through XWayland the capture would succeed, and be black.
    if os.environ.get("XDG_SESSION_TYPE") == "wayland":
        raise SkillError(_("This machine's desktop uses Wayland, which I cannot capture. An X11 session would work."))
    try:
        with mss.MSS() as screen:
            # The first is all of them together.
            if not 0 <= monitor < len(screen.monitors):
                raise SkillError(_("Monitors on this machine: %d.") % (len(screen.monitors) - 1))
            shot = screen.grab(screen.monitors[monitor])
    except (mss.ScreenShotError, OSError) as error:
        text = _("This machine has no screen that I can see. Qinghai has to run in a logged-in desktop session. (%s)")
        raise SkillError(text % error) from error
    picture = context.folder / "screen.png"
    mss.tools.to_png(shot.rgb, shot.size, output=str(picture))
    return Result(_("Here is the screen (%(width)d × %(height)d).") % shot.size._asdict(), [picture])
