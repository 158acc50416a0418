import factory
from django.contrib.auth.models import User
from factory.django import DjangoModelFactory, Password

from facts.models import WorkItem
from people.models import Department, Person

PASSWORD = "correct horse battery"


class UserFactory(DjangoModelFactory):
    class Meta:
        model = User

    username = factory.Sequence(lambda n: f"user{n}")
    password = Password(PASSWORD)


class DepartmentFactory(DjangoModelFactory):
    class Meta:
        model = Department

    name = factory.Sequence(lambda n: f"部门{n}")


class PersonFactory(DjangoModelFactory):
    class Meta:
        model = Person

    person_id = factory.Sequence(lambda n: f"person{n}")
    display_name = factory.Sequence(lambda n: f"同事{n}")


class WorkItemFactory(DjangoModelFactory):
    class Meta:
        model = WorkItem

    id = factory.Sequence(lambda n: f"ITEM-{n}")
    title = factory.Sequence(lambda n: f"任务{n}")
    owner = factory.SubFactory(PersonFactory)
