from sandbox.feishu.service import Service


class Tasks(Service):
    paths = ("/open-apis/task/",)
