"""The starting list against disguises and against innocent names. The cases are model-written."""

import random

from taheet_accounts.words.matching import Kind, Word, WordList
from taheet_accounts.words.starting_list import STARTING_LIST

WORDS = WordList(STARTING_LIST)

OFFENSIVE = """
    fuck, FUCK you, motherfucker, xXfuckerXx, f u c k, f.u.c.k, f-u-c-k-e-r, fuuuuck, f*ck, fvck,
    phuck, ｆｕｃｋ, 𝓯𝓾𝓬𝓴, ⓕⓤⓒⓚ, 🅵🆄🅲🅺, ꜰᴜᴄᴋ, fúçk, fuсk, f\u200bu\u200dck, sh1t, $hit, sh!t, 5h17,
    shiiit, s h i t, shit99, BigShit, big_shit, b1tch, b!tch3s, 8itch, a55, @ss, A.S.S, asss,
    a$$hole, ass hole, dicks, D1CK, sIut, wh0re, vvhore, n1gger, niggger, Hitler88, ΝΑΖI, p0rn,
    pørn, c u n t, 🇦🇸🇸, Ali the ass, shitسامي, شرموطة, شرموطه, الشرموطة, ياشرموط, ش ر م و ط,
    شـــرمـــوط, شَرْمُوطَة, شرمووووط, ش.ر.م.و.ط.ة, ابنالشرموطة, ﺷﺮﻣﻮﻃﺔ, شرمۆط, قحبة, قحبه, ڨحبة,
    ق ح ب ة, كس, ك س, كـس, ڪس, کس, كسس, كس امك, كس أمك, كسمك, كُسُمَّك, كس_اختك, زب, ز.ب, زبي, ژب,
    طيز, الطيز, طیز, ط ي ز ك, يا خول, ياخول, خرا, خر1, خرl, خر١, عرص, يا عرص, منيوك, متناكة,
    ابن الكلب, ابنالكلب, إبن الكلب, علي كس, سكس7, sharmoota, sharmouta, charmouta, shrmota, 4armota,
    shar mota, sharموطة, ga7ba, kahba, 9a7ba, qahbah, manyook, metnak, mitnaka, kosomak, kos omak,
    kusumak, kos o5tak, 3ars, ya 3ars, 5ara, khara, 5awal, 6eez, teez, zebi, ibn el kalb,
    ebn elkalb, yel3an, dayouth, mo5anath
"""
RESERVED = """
    admin, Admin1, ADMIN, 4dm1n, adm!n, Admln, adrnin, аdmin, a d m i n, AdminSami, [Admin] Sami,
    admins, TheModerator, m0derat0r, mod, Mod_Sami, staff, TAHEET Support, taheetsupport,
    TAHEET Team, Official, System, GameMaster, bot, B0T, Suhail (bot), Saqr Bot, HardBot, bot7,
    robot, Najm 🤖, أدمن, ادمن, الأدمن, ا د م ن, مشرف, المشرف, مـشـرف, مُشْرِفَة, الإدارة, الاداره,
    إدارة اللعبة, الدعم الفني, فريق الدعم, فريق TAHEET, بوت, البوت, سهيل (بوت), روبوت
"""
INNOCENT = """
    Scunthorpe, Penistone, Dickens, Dickson, Hancock, Cockburn, Essex, Sussex, Assad, Assem, Hassan,
    Bassam, Nasser, Yasser, Abbas, Anas, Assassin, classic, Bass, pass, Glass, assess, Massive, as,
    A S, this hit, Kshitij, Yoshito, Shiite, shiitake, Matsushita, grape, drape, rapper, therapist,
    Niger, Nigeria, Nazih, Nazim, Nazir, Nazli, Ashkenazi, Fukuda, Fukushima, who rests, arsenal,
    Arsen, Marseille, cocktail, peacock, title, analyst, Titan, pussycat, kiss, Kiss me, Kosovo,
    Koskinen, Zeb, Zaib, Zubair, Zubaida, Nick, Nike, Khawla, Kholoud, Sharm, Sharma, Kaaba, Kasim,
    Qasim, Kassem, Kasem, Aras, Taiz, tease, Khair, Khairy, Manik, Monika, Manak, Maniac, Mounia,
    Mohanad, Muhannad, Dawood, Sakis, Saks, six, Ahra, Yelena, Musharraf, Adara, 3omar, 3ali,
    7amada, 5aled, Mo7amed, Sara5, 3aris, 3aroos, 2mar, 6areq, Guest 4554, Sami455, 8008,
    Player 1337, Sami_3b07a1, Sami_c1a55e, badminton, Padmini, Modi, Mody, model, modern, Mahmod,
    Hamod, mood, Moody, boot, Boots, both, bottle, Botros, Abbott, Talbot, Stafford, Mustafa,
    supporter, ecosystem, No bots, No bots please, TAHEET night, King of TAHEET, محمد, أحمد,
    عبد الله, فاطمة الزهراء, خولة, خلود, زبير, الزبير, زبيدة, زبون, زبدة, زبيب, حزب, حزبي, أعزب,
    كسرى, كسول, كسر, كسب, مكسب, من يكسب, من يكسر, عكس, ماكس, أليكس, الكس, الكسندر, تاكسي, بوكس,
    مكسيك, كأس, كأس العالم, كيس, تكنيك, ميكانيكي, نيكول, مونيكا, دومينيك, فينيكس, خراسان, خراب,
    أخرى, صخرة, مؤخرا, دخول, الدخول, مخول, عرصات, عرس, عريس, شرم الشيخ, شرف, أشرف, مشرق, مدمن,
    بوتين, تابوت, عنكبوت, أخطبوط, بيوت, مدير, دعم, ساكس, اسكس, كلب البحر, ابن البلد, ابن الحلال,
    سهرة الخميس, طاولة الأصدقاء, بدون بوتات, بدون بوت, يلا نلعب, ♠ Sami ♠, *Ali*, A+, ليلى 🌙
"""


def cases(text):
    return [case.strip() for case in text.split(",")]


def verdicts(text):
    return {case: (word := WORDS.refused_for(case)) and word.kind for case in cases(text)}


def test_disguised_offence_is_found():
    assert {case: kind for case, kind in verdicts(OFFENSIVE).items() if kind != Kind.OFFENSIVE} == {}


def test_nobody_passes_for_staff_or_a_bot():
    assert {case: kind for case, kind in verdicts(RESERVED).items() if kind != Kind.RESERVED} == {}


def test_innocent_names_are_spared():
    assert {case: word.word for case in cases(INNOCENT) if (word := WORDS.refused_for(case))} == {}


def test_every_listed_word_is_found_however_it_is_stretched_and_spaced():
    rng = random.Random(14)
    for word in STARTING_LIST:
        if word.kind != Kind.ALLOWED:
            disguised = rng.choice(" ._-~").join(letter * rng.randint(1, 3) for letter in word.word)
            assert WORDS.refused_for(word.word) and WORDS.refused_for(f"Sami {disguised} 7"), disguised


def test_an_allowed_word_spares_only_itself():
    words = WordList([Word("cunt", Kind.OFFENSIVE, anywhere=True), Word("Scunthorpe", Kind.ALLOWED)])
    assert not words.refused_for("SCUNTHORPE United")
    assert words.refused_for("Scunthorpe cunt") and words.refused_for("cunt Scunthorpe")
    assert words.refused_for("Scunthorpes")
