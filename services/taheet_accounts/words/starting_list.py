"""The words that a new installation starts with. From then on the list is its operators'."""

from taheet_accounts.words.matching import Kind, Word


def _words(kind: Kind, *lines: str, anywhere: bool = False) -> list[Word]:
    return [Word(word, kind, anywhere) for line in lines for word in line.split(", ")]


STARTING_LIST = (
    *_words(
        Kind.OFFENSIVE,
        "fuck, bitch, asshole, bullshit, shithead, dickhead, cocksucker, whore, faggot, nigger, blowjob",
        "شرموط, شراميط, قحبة, منيوك, متناك, كسمك, كسامك, كسختك, معرصين",
        anywhere=True,
    ),
    *_words(
        Kind.OFFENSIVE,
        "ass, arse, arsehole, dumbass, shit, shitty, cunt, dick, pussy, penis, slut, twat, wanker, bastard",
        "fuk, fck, porn, porno, rape, rapist, nigga, retard, nazi, hitler",
        "كس, كسم, كس اختك, زب, زبي, زبر, طيز, طيزك, طيزي, نيك, انيكك, منيك, عرص, معرص, خرا, خول, مخنث",
        "شرموطة, منيوكة, متناكة, عاهرة, ديوث, ابن الكلب, ابن كلب, بنت الكلب, ابن الحرام, يلعن, سكس, هتلر",
        # Too short to be found from their Arabic spelling.
        "kos, koss, zebi, zobr, teez, tiz, khara, khawal, 5awal",
    ),
    *_words(Kind.RESERVED, "administrator, moderator, 🤖", anywhere=True),
    *_words(
        Kind.RESERVED,
        "admin, mod, staff, support, official, operator, system, game master, customer service",
        "taheet team, team taheet, taheetadmin, taheetsupport, taheetbot, bot, robot",
        "أدمن, مشرف, مشرفة, إدارة, مدير اللعبة, مدير النظام, دعم فني, الدعم الفني, فريق الدعم, خدمة العملاء",
        "حساب رسمي, الحساب الرسمي, فريق TAHEET, بوت, روبوت",
    ),
    *_words(
        Kind.ALLOWED,
        "boot, boots, mood, moods, moody, no bot, no bots, with bots, without bots, vs bots",
        "rapper, atelier, hotelier, tizzy, Shiite, Nazli, Manik, Manek",
        "ألكس, بدون بوت, بلا بوت, مع البوت, ضد البوت",
        # The name in the manual's example of a program that plays, which people have copied.
        "Ducking bot",
    ),
    Word("snigger", Kind.ALLOWED, anywhere=True),
)
