from sandbox.feishu.service import Service


class Documents(Service):
    paths = ("/open-apis/docx/", "/open-apis/minutes/", "/open-apis/wiki/")
