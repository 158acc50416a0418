from sandbox.feishu.service import Service


class Approvals(Service):
    paths = ("/open-apis/approval/", "/open-apis/attendance/")
