"""The app can open more than the person who asks. Nothing is read or written until Feishu shows that they may."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from django.utils.translation import gettext as _

from connectors.errors import ServiceError
from connectors.feishu import documents, permissions, wiki
from connectors.feishu.permissions import File, Grant, Right
from people.models import Person
from skills.builtin.office_ops.feishu import NO_SCOPE, THROTTLED, open_id_of
from skills.kit import SkillError

WIKI_CLOSED = (131005, 131006)
FORBIDDEN = 1063002


def find_file(kind: str, token: str, is_wiki: bool) -> File | None:
    """None for a wiki page that holds another kind of thing."""
    if is_wiki:
        # From here on only the page's content counts. A page may be a shortcut to a file that is shared more narrowly.
        try:
            held, token = documents.resolve_wiki(token, is_polling=False)
        except ServiceError as error:
            if error.code in WIKI_CLOSED:
                raise _closed_to_app() from error
            raise
        if held != kind:
            return None
    if file := permissions.find_file(kind, token):
        return file
    raise _closed_to_app()


def require(person: Person, file: File, right: Right, refusal: str) -> None:
    open_id = open_id_of(person)
    if file.owner == open_id:
        return
    sharing = permissions.sharing_of(file)
    # What Qinghai reads, it copies into a chat.
    right = max(right, sharing.needed_to_copy)
    if sharing.by_link >= right:
        return
    try:
        grants = [grant for grant in permissions.grants_on(file) if grant.right >= right]
    except ServiceError as error:
        if error.code != FORBIDDEN:
            raise
        message = _("I may not see who this is shared with, so I cannot tell whether you may use it. Ask its owner.")
        raise SkillError(message) from error
    departments = cache(partial(permissions.departments_of, open_id))
    # Those that cost no further call come first. A wiki space comes last, as the app may lack the scope for it.
    for grant in sorted(grants, key=lambda grant: {"openid": 0, "wikispaceid": 2}.get(grant.member_type, 1)):
        if _covers(grant, open_id, departments):
            return
    hint = _("If it is shared with you through a wiki or a group that I am not in, ask its owner to add you by name.")
    raise SkillError(f"{refusal}\n{hint}")


def _covers(grant: Grant, open_id: str, departments: Callable[[], set[str]]) -> bool:
    try:
        match grant.member_type:
            case "openid":
                return grant.member_id == open_id
            case "openchat":
                return permissions.is_in_chat(open_id, grant.member_id)
            case "opendepartmentid":
                return grant.member_id in departments()
            case "wikispaceid":
                members = sorted(wiki.members_of(grant.member_id), key=lambda each: each.member_type != "openid")
                return any(_covers(replace(grant, **vars(each)), open_id, departments) for each in members)
    except ServiceError as error:
        # Anything else is a chat or a department that the app cannot look into. Another grant may still do.
        if error.code in (None, NO_SCOPE, *THROTTLED):
            raise
    return False


def _closed_to_app() -> SkillError:
    return SkillError(_("I cannot open that. Check the link, and add Qinghai to it under … > More > Add document app."))
