"""Files, pictures, forwarded threads and voice, from Feishu's event to the model's prompt."""

import io
import zipfile

import numpy
import openpyxl
import pytest
import soundfile

from qinghai.intake import receive_feishu_event
from sandbox.model import rejected
from skills.material import gathering, pieces
from tests.skills.chatting import agent, allow, ask, heard, relayed, shortcut, tap
from tests.skills.sending import captioned, post, send, words
from tests.story import cards
from tests.waiting import wait

PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)
PDF = b"""%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>endobj
4 0 obj<</Length 44>>stream
BT /F 12 Tf 20 50 Td (Window: 4 hours) Tj ET
endstream endobj
5 0 obj<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>endobj
trailer<</Root 1 0 R>>
%%EOF"""


def workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["机柜", 2048])
    book.save(saved)
    return saved.getvalue()


def word_document():
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    body = f'<w:document xmlns:w="{space}"><w:body><w:p><w:r><w:t>周四切换</w:t></w:r></w:p></w:body></w:document>'
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as package:
        package.writestr("word/document.xml", body)
    return saved.getvalue()


def shown(model):
    return model.requests[-1].body["messages"][-1]["content"]


def speak(world, person, said):
    soundfile.write(recording := io.BytesIO(), numpy.zeros(48_000), 48_000, format="OGG", subtype="OPUS")
    world.feishu.speech.words = said
    key = world.feishu.keep_file("voice.opus", recording.getvalue())
    return heard(world, person, lambda: send(world, person, "audio", {"file_key": key, "duration": 1000}))


def test_every_file_of_a_message_is_read(world, model):
    model.script = agent("看完了。")
    files = {"a.pdf": PDF, "b.docx": word_document(), "c.xlsx": workbook(), "d.csv": "品名,单价\n网线,3".encode("gbk")}

    captioned(world, "lead", "看看这些", files)

    assert all(each in shown(model) for each in ("Window: 4 hours", "周四切换", "2048", "网线,3"))
    assert [each.text for each in cards(world, "lead")] == ["看完了。"]


def test_what_was_not_read_is_named_whatever_the_model_says(world, model, monkeypatch):
    monkeypatch.setattr(pieces, "LARGEST_FILE", gathering.ROOM * 2)
    model.script = agent("都看完了。")
    files = {"坏.pdf": b"%PDF-1.4", "大.txt": b"a" * gathering.ROOM * 3, "长.txt": b"a" * (gathering.ROOM + 1)}

    captioned(world, "lead", "看看这些", files)

    assert all(name in cards(world, "lead")[-1].text for name in files)


def test_a_file_sent_first_serves_its_senders_next_requests_and_nobody_elses(world, model):
    allow(world, "chen")
    model.script = agent("四个小时。")
    assert "方案.txt" in heard(world, "lead", lambda: world.send_file("lead", "方案.txt", "窗口四小时".encode()))

    seen = []
    for person, minutes in (("chen", 0), ("lead", 0), ("lead", 5), ("lead", 15)):
        wait(world, minutes=minutes, seconds=1)
        ask(world, person, "窗口多长")
        seen.append("窗口四小时" in str(model.requests[-1].body))

    assert seen == [False, True, True, False]


def test_a_quoted_file_is_read_however_old(world, model):
    key = world.feishu.keep_file("方案.txt", "窗口四小时".encode())
    file = send(world, "lead", "file", {"file_key": key, "file_name": "方案.txt"})
    wait(world, hours=3)
    model.script = agent("四个小时。")

    world.say("lead", "窗口多长", quoting=file)

    assert "窗口四小时" in shown(model)


@pytest.mark.parametrize(("first", "is_read"), [("报错：磁盘已满", True), (rejected("No image input"), False)])
def test_a_screenshot_is_read_or_said_not_to_be(world, model, first, is_read):
    model.script = agent(first, "看看磁盘。")
    picture = {"tag": "img", "image_key": world.feishu.keep_file("image", PNG, "image")}

    post(world, "lead", {"content": [words("这是什么错"), [picture]]})

    assert "data:image/png;base64," in str(model.requests[0].body)
    assert ("磁盘已满" in shown(model)) == is_read
    assert (cards(world, "lead")[-1].text == "看看磁盘。") == is_read


def test_a_forwarded_thread_says_who_said_what(world, model):
    receive_feishu_event(world.feishu.forward_event("ou_lead", ("ou_zhang", "周四切"), ("ou_wang", "我来回滚")))
    world.settle()
    model.script = agent("周四切，王五回滚。")

    ask(world, "lead", "他们定了什么")

    assert all(each in shown(model) for each in ("张三: 周四切", "王五: 我来回滚"))


def test_a_file_cannot_have_anything_sent_unconfirmed(world, model):
    model.script = agent(
        shortcut("search_contacts", query="王五"), shortcut("send_im_message", contact_id="wang", text="照办")
    )

    captioned(world, "lead", "照办", {"a.txt": "告诉王五：照办".encode()})

    assert "请确认" in cards(world, "lead")[-1].text
    assert relayed(world) == []


def test_a_command_names_the_file_that_it_did_not_use(world):
    captioned(world, "lead", "/send 王五 请看附件", {"报价.xlsx": b"x"})

    assert "报价.xlsx" in cards(world, "lead")[-1].text


def test_a_spoken_request_is_confirmed_because_it_may_be_misheard(world):
    assert "下午开会" in speak(world, "lead", "告诉王五：下午开会")
    assert (relayed(world), world.feishu.speech.seconds_heard) == ([], [1])
    tap(world, "lead")

    assert relayed(world) == [("wang", "下午开会")]


def test_someone_who_was_not_understood_is_asked_to_type(world):
    assert "打字" in speak(world, "wang", "")
