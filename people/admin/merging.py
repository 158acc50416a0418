from people.admin.base import ModelAdmin


class Merging(ModelAdmin):
    pass
