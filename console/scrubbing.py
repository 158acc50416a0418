from console.models import ApiToken
from people.privacy import Leaver, Scrubber, forget_edits


def _erase(leaver: Leaver) -> None:
    if user := leaver.person.user:
        ApiToken.objects.filter(user=user).delete()
        forget_edits(ApiToken, [user.pk])


SCRUBBER = Scrubber(covers=["authtoken.Token"], erase=_erase)
