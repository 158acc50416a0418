from people.admin.base import ModelAdmin


class Rosters(ModelAdmin):
    pass
