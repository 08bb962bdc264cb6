import pytest

from titlecore.text.normalize import clean

STORY = "青禾市新图书馆今天开放。"


@pytest.mark.parametrize(
    "credit",
    [
        "本报记者甲某\n",
        "◎青禾晚报记者 甲某 实习生 乙某某\n",
        "撰文 ｜ 甲某 乙某\n编辑丨丙某\n",
        "文/甲某\n",
        "作者：甲某、乙某（分别系青禾大学历史学院教授，青禾市地方志研究中心特约研究员兼馆长）\n",
        "【青禾网报道 记者 甲某】",
        "青禾晚报讯（记者甲某 乙某）",
        "青禾网记者甲某摄\n",
    ],
)
def test_a_credit_before_the_story_is_dropped(credit):
    assert clean(credit + STORY) == STORY


@pytest.mark.parametrize("credit", ["\n编辑 甲某", "（本台记者 甲某）", "青禾网记者 甲某 摄"])
def test_a_credit_after_the_story_is_dropped(credit):
    assert clean(STORY + credit) == STORY


@pytest.mark.parametrize(
    "line",
    [
        "记者从市文化局获悉,借书不再收费。",
        "记者:周末也开放吗?",
        "三人受伤(其中一人是记者)。",
        "展厅里有本地文化工作者创作的书法",
        "记者探访新馆儿童阅览室",
    ],
)
def test_a_line_that_only_mentions_a_reporter_stays(line):
    assert clean(f"{line}\n{STORY}") == line + STORY


def test_a_short_title_about_a_reporter_stays():
    assert clean("记者被打") == "记者被打"
