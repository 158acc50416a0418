from sandbox.feishu.service import Service


class Bitable(Service):
    paths = ("/open-apis/bitable/",)
