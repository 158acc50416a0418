"""Every change to the store. Each leaves an event that says who made it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import PurePath

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from facts.log import storable_text
from people.models import Department
from skills.catalog.skill import BrokenSkill
from skills.models.store import Listing, StoredFile, StoreEvent, Version
from skills.store import examining
from skills.store.archives import read_archive
from skills.store.examining import Refused

Kind = StoreEvent.Kind
Status = Version.Status

MOST_WAITING = 10


def upload(user: User, file_name: str, data: bytes) -> Version:
    if Version.objects.filter(uploader=user, status=Status.PENDING).count() >= MOST_WAITING:
        raise Refused(_("%(n)d of your uploads are waiting for review, which is the limit.") % {"n": MOST_WAITING})
    with _refusing():
        archive = read_archive(data)
        loaded = examining.accept(archive.folder_name or PurePath(file_name).stem, archive.files)
    with transaction.atomic():
        listing = _locked(Listing.objects.get_or_create(name=loaded.skill.name)[0])
        if same := listing.versions.filter(digest=loaded.digest).first():
            raise Refused(_("These are exactly the files of %(version)s.") % {"version": same})
        version = listing.versions.create(
            number=listing.versions.count() + 1,
            description=storable_text(loaded.skill.description),
            digest=loaded.digest,
            uploader=user,
        )
        StoredFile.objects.bulk_create(
            StoredFile(version=version, path=path, data=content) for path, content in archive.files.items()
        )
        _record(listing, Kind.UPLOADED, user, version)
    return version


def put_in_use(user: User, version: Version, digest: str) -> None:
    """Approve a version, or go back to one that was approved. `digest` is that of the files which the admin saw."""
    with _refusing():
        loaded = examining.examine(version)
    if digest != loaded.digest:
        raise Refused(_("These are not the files that you were shown. Read them again."))
    examining.check_names(loaded)
    with transaction.atomic():
        listing = _locked(version.listing)
        if listing.live_id != version.pk:
            is_new = (
                listing.versions.filter(pk=version.pk).exclude(status=Status.APPROVED).update(status=Status.APPROVED)
            )
            listing.live = version
            listing.save(update_fields=["live"])
            _record(listing, Kind.APPROVED if is_new else Kind.RESTORED, user, version)


@transaction.atomic
def turn_down(user: User, version: Version, reason: str) -> None:
    listing = _locked(version.listing)
    if not listing.versions.filter(pk=version.pk, status=Status.PENDING).update(status=Status.REJECTED):
        raise Refused(_("This version has been reviewed already."))
    _record(listing, Kind.REJECTED, user, version, reason)


@transaction.atomic
def offer(user: User, listing: Listing, *, to_everyone: bool, departments: Collection[Department]) -> None:
    listing = _locked(listing)
    chosen = set() if to_everyone else set(departments)
    if (listing.is_for_everyone, set(listing.departments.all())) != (to_everyone, chosen):
        listing.is_for_everyone = to_everyone
        listing.save(update_fields=["is_for_everyone"])
        listing.departments.set(chosen)
        kind = Kind.OFFERED_TO_ALL if to_everyone else Kind.OFFERED if chosen else Kind.OFFERED_TO_NONE
        _record(listing, kind, user, note=" · ".join(sorted(each.name for each in chosen)))


def switch(user: User, listing: Listing, *, on: bool) -> None:
    if on and listing.live:
        # Another skill may have taken one of its commands while it was off.
        with _refusing():
            examining.check_names(examining.examine(listing.live))
    with transaction.atomic():
        if Listing.objects.filter(pk=listing.pk, is_on=not on).update(is_on=on):
            _record(listing, Kind.SWITCHED_ON if on else Kind.SWITCHED_OFF, user)


def _locked(listing: Listing) -> Listing:
    return Listing.objects.select_for_update().get(pk=listing.pk)


def _record(listing: Listing, kind: Kind, user: User, version: Version | None = None, note: str = "") -> None:
    person = getattr(user, "person", None)
    by = str(person) if person else user.get_username()
    listing.events.create(kind=kind, by=by, version=version, note=note)


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except BrokenSkill as error:
        raise Refused(str(error)) from error
