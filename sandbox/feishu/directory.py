from sandbox.feishu.service import Service


class Directory(Service):
    paths = ("/open-apis/contact/",)
