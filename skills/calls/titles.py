"""What a call is called on a card, in the reader's words."""

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from skills.catalog.actions import Action
from skills.catalog.skill import Skill

LONGEST = 200
LONGEST_SUMMARY = 40

BUILTIN: dict[str, Promise | str] = {
    "add_leave": _("Note your leave"),
    "add_record": _("Add a row to a table"),
    "book_meeting": _("Book a meeting"),
    "book_room": _("Book a room"),
    "cancel_leave": _("Take back your leave"),
    "cancel_meeting": _("Cancel a meeting"),
    "cancel_schedule": _("Cancel a schedule"),
    "create_schedule": _("Set up a schedule"),
    "create_task": _("Create a task"),
    "delete_file": _("Delete a file"),
    "find_files": _("Look for files"),
    "find_free_slots": _("Find a time to meet"),
    "find_rooms": _("Find a free room"),
    "follow_up": _("Follow something up"),
    "forget": _("Forget something"),
    "get_file": _("Fetch a file"),
    "list_commands": _("List the allowed commands"),
    "list_memories": _("List what I remember"),
    "list_reports": _("List the reports"),
    "list_risks": _("List what is at risk"),
    "list_schedules": _("List your schedules"),
    "list_unconfirmed": _("List who has not confirmed"),
    "move_meeting": _("Move a meeting"),
    "my_agenda": _("Read your calendar"),
    "my_work": _("List your work"),
    "notify_team": _("Notify a team"),
    "nudge": _("Ask how something is going"),
    "put_file": _("Save a file"),
    "read_document": _("Read a document"),
    "read_file": _("Read a file"),
    "read_work": _("Look up work"),
    "reboot": _("Restart a machine"),
    "remember": _("Remember something"),
    "resolve_candidate_selection": _("Choose a colleague"),
    "set_brief": _("Move or stop your brief"),
    "restart_service": _("Restart a service"),
    "run_command": _("Run a command"),
    "run_report": _("Make a report"),
    "schedule_for_group": _("Post to a group on a schedule"),
    "screen_capture": _("Take a screenshot"),
    "search_chat": _("Search our chat"),
    "search_contacts": _("Find a colleague"),
    "search_records": _("Search a table"),
    "search_wiki": _("Search the wiki"),
    "send_email": _("Send an e-mail"),
    "send_file_on": _("Send a file on"),
    "send_im_message": _("Pass on a message"),
    "set_delegate": _("Name your delegate"),
    "set_hours": _("Set your hours"),
    "set_reminder": _("Set a reminder"),
    "show_project": _("Show where a project stands"),
    "stop_following": _("Stop following something up"),
    "system_status": _("Check a machine"),
    "tail_log": _("Read a log"),
    "team_stuck": _("List what is stuck in your team"),
    "update_record": _("Change a row of a table"),
}


def title_of(skill: Skill, action: Action) -> str:
    """Any other skill chooses its own words, so its name comes with them."""
    if skill.origin == "builtin" and action.name in BUILTIN:
        return str(BUILTIN[action.name])
    summary = action.summary.rstrip(".。") if len(action.summary) <= LONGEST_SUMMARY else ""
    words = action.title or summary or action.name.replace("_", " ")
    return " ".join(f"{skill.own_name or skill.name} · {words}".split())[:LONGEST]
