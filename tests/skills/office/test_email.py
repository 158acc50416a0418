import shutil
import ssl
import subprocess
from email import message_from_bytes, policy
from email.headerregistry import Address

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from sandbox.loopback import HOST
from sandbox.servers import free_port
from skills.builtin.office_ops.send_email.letter import Letter
from skills.builtin.office_ops.send_email.smtp import deliver
from skills.kit import SkillError
from skills.models import Run
from tests.skills.chatting import CANCEL, agent, allow, ask, shortcut, tap
from tests.skills.sending import captioned

SEND = '/email li@example.com 报价 "李总，报价见附件。"'


class Mailbox:
    def __init__(self):
        self.envelopes, self.answer = [], "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.envelopes.append(envelope)
        if self.answer is None:
            server.transport.abort()
        return self.answer


@pytest.fixture
def mailbox(world, settings):
    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=(given.login, given.password) == (b"bot@example.com", b"p+s:s"), handled=False)

    mailbox, port = Mailbox(), free_port()
    server = Controller(mailbox, HOST, port, server_hostname="mail", authenticator=check, auth_require_tls=False)
    settings.EMAIL_URL, settings.EMAIL_FROM = f"smtp://bot%40example.com:p+s%3As@{HOST}:{port}", "bot@example.com"
    allow(world, "lead")
    server.start()
    yield mailbox
    server.stop()


def test_an_email_leaves_only_once_confirmed_and_says_who_it_is_from(world, mailbox):
    world.send_file("lead", "报价 单.pdf", b"%PDF-1")
    card = ask(world, "lead", f"{SEND} cc=wang@example.com attach=是")
    assert all(each in card for each in ("li@example", "wang@example", "报价", "李总，报价见附件。", "报价 单"))
    assert mailbox.envelopes == []

    assert "已交给邮件服务器" in tap(world, "lead")

    [envelope] = mailbox.envelopes
    message = message_from_bytes(envelope.content, policy=policy.default)
    [attached] = message.iter_attachments()
    assert envelope.rcpt_tos == ["li@example.com", "wang@example.com"]
    assert (message["From"], message["Subject"]) == ("李雷（由清海代发） <bot@example.com>", "报价")
    assert message.get_body().get_content().split()[::2] == [
        "李总，报价见附件。",
        "本邮件由清海代李雷发送，如需回复请直接联系本人。",
    ]
    assert (attached.get_filename(), attached.get_content()) == ("报价 单.pdf", b"%PDF-1")


@pytest.mark.parametrize("name", ["订单.csv.gz", "原邮件.eml"])
def test_a_packed_file_or_another_email_is_attached_as_plain_bytes_under_a_long_subject(name):
    subject, sender = (
        "关于 2026 年第一季度华东地区销售情况的说明 and what follows 以及后续安排" * 2,
        Address("李雷", "a", "b.cn"),
    )
    letter = Letter(sender, ["li@example.com"], [], subject, "见附件", "", (name, b"\x1f\x8b\n"))

    message = message_from_bytes(letter.as_bytes("key"), policy=policy.default)

    [attached] = message.iter_attachments()
    assert (attached.get_content_type(), attached.get_content()) == ("application/octet-stream", b"\x1f\x8b\n")
    assert message["Subject"] == subject


def test_a_caption_means_its_own_file_and_an_address_that_feishu_linked(world, mailbox):
    world.send_file("lead", "底价.xlsx", b"ours")
    linked = SEND.replace("li@example.com", "[li@example.com](mailto:li@example.com)")
    captioned(world, "lead", f"{linked} attach=是", {"报价.xlsx": b"theirs"})
    tap(world, "lead")

    [envelope] = mailbox.envelopes
    [part] = message_from_bytes(envelope.content, policy=policy.default).iter_attachments()
    assert (envelope.rcpt_tos, part.get_filename(), part.get_content()) == (["li@example.com"], "报价.xlsx", b"theirs")


def test_what_was_not_confirmed_is_not_sent(world, mailbox):
    ask(world, "lead", SEND)
    tap(world, "lead", CANCEL)
    world.send_file("lead", "a.txt", b"shown")
    ask(world, "lead", f"{SEND} attach=是")
    world.send_file("lead", "a.txt", b"other")
    tap(world, "lead")
    assert mailbox.envelopes == []


def test_bad_headers_and_missing_settings_are_answered_before_any_card(world, mailbox, settings):
    refusals = {
        '/email li@example.com "报价\nBcc: x@example.com" 正文': "只能是一行",
        "/email li@example.com =?utf-8?q?a=0Ab?= 正文": "只能是一行",
        '/email "li@example.com\nBcc: x@example.com" 报价 正文': "不是有效的邮箱地址",
        "/email 李总 报价 正文": "不是有效的邮箱地址",
        f"{SEND} attach=是": "请先把",
    }
    for text, refusal in refusals.items():
        assert refusal in ask(world, "lead", text)
    settings.EMAIL_URL = ""
    assert "EMAIL_URL" in ask(world, "lead", SEND)
    assert set(Run.objects.values_list("status", flat=True)) == {"failed"}


def test_a_refusal_by_the_server_means_that_nobody_got_it(world, mailbox, settings):
    def outcome(text):
        ask(world, "lead", text)
        return tap(world, "lead")

    assert "550 No such user" in outcome(f"{SEND} cc=nobody@example.com")
    good = settings.EMAIL_URL
    settings.EMAIL_URL = good.replace("p+s", "wrong")
    assert "不接受 EMAIL_URL 里的账号" in outcome(SEND)
    settings.EMAIL_URL = good.replace("smtp:", "smtp+tls:")
    assert "没有发出：STARTTLS" in outcome(SEND)
    assert mailbox.envelopes == []
    settings.EMAIL_URL, mailbox.answer = good, "554 Looks like spam"
    assert "没有发出：554" in outcome(SEND)


def test_a_drop_after_the_text_is_unknown_and_never_tried_again(world, mailbox, model):
    send = shortcut("send_email", to=["li@example.com"], subject="报价", body="见附件")
    model.script, mailbox.answer = agent(send, send, "发好了"), None
    ask(world, "lead", "给 li@example.com 发邮件说报价见附件")

    assert "也许已经发出" in tap(world, "lead")
    assert (Run.objects.get().status, len(mailbox.envelopes)) == ("unknown", 1)


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
@pytest.mark.parametrize(("scheme", "option"), [("smtp+ssl", "ssl_context"), ("smtp+tls", "tls_context")])
def test_an_encrypted_connection_needs_a_trusted_certificate(settings, tmp_path, monkeypatch, scheme, option):
    make = "openssl req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=mail -addext"
    subprocess.run([*make.split(), f"subjectAltName=IP:{HOST}"], cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    mailbox, port = Mailbox(), free_port()
    server = Controller(mailbox, HOST, port, server_hostname="mail", **{option: context})
    settings.EMAIL_URL = f"{scheme}://{HOST}:{port}"
    server.start()
    try:
        with pytest.raises(SkillError, match="CERTIFICATE_VERIFY_FAILED"):
            deliver("bot@example.com", ["li@example.com"], b"first")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
        deliver("bot@example.com", ["li@example.com"], b"second")
    finally:
        server.stop()
    assert [each.content.strip() for each in mailbox.envelopes] == [b"second"]


@pytest.mark.parametrize(("sends_one_after", "attached"), [(False, "made.csv"), (True, "own.pdf")])
def test_the_newer_of_a_file_just_made_and_one_sent_is_attached(
    world, mailbox, settings, tmp_path, sends_one_after, attached
):
    settings.QINGHAI_SKILL_PATHS = [tmp_path]
    (tmp_path / "skill.md").write_text("---\nname: make\ndescription: Makes a file.\n---\n")
    code = "from pathlib import Path\nfrom skills.kit import Result\ndef run():\n    Path('made.csv').write_text('7')\n"
    (tmp_path / "implementation.py").write_text(code + "    return Result('made', [Path('made.csv')])")
    world.send_file("lead", "old.pdf", b"%PDF-1")
    ask(world, "lead", "/make")
    if sends_one_after:
        world.send_file("lead", "own.pdf", b"%PDF-2")

    assert attached in ask(world, "lead", f"{SEND} attach=是")
    tap(world, "lead")

    [part] = message_from_bytes(mailbox.envelopes[0].content, policy=policy.default).iter_attachments()
    assert (part.get_filename(), part.get_payload(decode=True)) == (attached, b"%PDF-2" if sends_one_after else b"7")
