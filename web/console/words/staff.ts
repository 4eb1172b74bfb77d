import { Role } from "../../src/gen/taheet/api/v1/api_pb";
import { phrase } from "../../src/language/phrase";

export const staff = {
  title: phrase("Operators", "المشرفون"),
  named: phrase("Named operators", "حسابات المشرفين"),
  none: phrase(
    "There is no named operator yet. Add one for each person, so that the log says who did what.",
    "لا يوجد مشرفون بعد. أضف حسابًا لكل شخص ليبيّن السجل من فعل ماذا.",
  ),
  name: phrase("Name", "الاسم"),
  role: phrase("Role", "الدور"),
  roles: phrase("What each role may do", "صلاحيات كل دور"),
  email: phrase("E-mail address, to sign in at a provider (optional)", "البريد الإلكتروني للدخول عبر مزوّد (اختياري)"),
  added: phrase("Added", "تاريخ الإضافة"),
  removed: phrase("Removed", "مُزال"),
  withRemoved: phrase("Show removed operators", "إظهار المُزالين"),
  unlink: phrase("Unlink their account at {issuer}", "فكّ ربط حسابه لدى {issuer}"),
  removeMeans: phrase(
    "Their tokens and sign-ins end for good. The name stays taken, for the log.",
    "تبطل مفاتيحه وجلساته نهائيًا، ويبقى اسمه محجوزًا من أجل السجل.",
  ),
};

export const powers = {
  [Role.VIEWER]: phrase(
    "Sees charts, rooms, settings and announcements, and nothing about one player.",
    "يرى الرسوم والطاولات والإعدادات والإعلانات، ولا يرى بيانات أي لاعب.",
  ),
  [Role.SUPPORT]: phrase(
    "Also finds players, sees their records, exports their data and grants coins.",
    "ما سبق، ويبحث عن اللاعبين ويرى سجلاتهم ويصدّر بياناتهم ويمنح الكوينز.",
  ),
  [Role.MODERATOR]: phrase(
    "Also decides reports and flags, gives sanctions, takes coins back, voids rooms and edits the word filter.",
    "ما سبق، ويبتّ في البلاغات والاشتباهات ويفرض العقوبات ويسحب الكوينز ويلغي المباريات ويعدّل مرشّح الكلمات.",
  ),
  [Role.ADMINISTRATOR]: phrase(
    "Also erases players, announces, changes settings, reads the log and manages operators.",
    "ما سبق، ويمحو الحسابات وينشر الإعلانات ويغيّر الإعدادات ويقرأ السجل ويدير المشرفين.",
  ),
};

export const tokens = {
  title: phrase("Tokens", "المفاتيح"),
  mine: phrase("My tokens", "مفاتيحي"),
  of: phrase("Tokens and sign-ins of {name}", "مفاتيح {name} وجلساته"),
  none: phrase("No token or sign-in is in force.", "لا يوجد مفتاح سارٍ ولا جلسة."),
  sharedHasNone: phrase(
    "The shared token is nobody's, and has no personal tokens. Add yourself under Operators and make one there.",
    "المفتاح المشترك لا يخص أحدًا، فلا مفاتيح شخصية له. أضف نفسك في صفحة المشرفين وأنشئ مفتاحك هناك.",
  ),
  label: phrase("What it is for", "الغرض منه"),
  days: phrase("Days that it lasts", "مدة صلاحيته بالأيام"),
  signIn: phrase("Sign-in at a provider", "دخول عبر مزوّد"),
  revokeMeans: phrase(
    "It stops working at once, and whoever uses it is signed out.",
    "يبطل فورًا، ويُسجَّل خروج من يستخدمه.",
  ),
  shownOnce: phrase("Copy it now. It is never shown again.", "انسخه الآن، فلن يُعرض مرة أخرى."),
  saved: phrase("I have saved it", "حفظته"),
};

export const log = {
  title: phrase("Log", "سجل الإجراءات"),
  actions: phrase("What operators did", "ما فعله المشرفون"),
  none: phrase("No such action is logged.", "لا يوجد في السجل إجراء مطابق."),
  number: phrase("Number", "الرقم"),
  action: phrase("Action", "الإجراء"),
  outcome: phrase("Outcome", "النتيجة"),
  details: phrase("Details", "التفاصيل"),
  address: phrase("IP address", "عنوان IP"),
  changesOnly: phrase("Changes only", "التغييرات فقط"),
  done: phrase("Done", "نُفّذ"),
  read: phrase("Read", "اطّلاع"),
  unknown: phrase("Not recorded", "غير مسجَّلة"),
  refused: phrase("Refused: {code}", "رُفض: {code}"),
  integrity: phrase("Has the log been altered?", "هل عُبث بالسجل؟"),
  chain: phrase(
    "Each entry holds a hash of the one before. Keep the seal outside the database: it shows up a log that was cut short or rewritten.",
    "يحمل كل قيد بصمة القيد الذي قبله. احفظ الختم خارج قاعدة البيانات، فهو يكشف السجل إن اقتُطع أو أُعيدت كتابته.",
  ),
  earlierSeal: phrase("An earlier seal (optional)", "ختم سابق (اختياري)"),
  verify: phrase("Verify", "فحص"),
  sound: phrase(
    "The log is sound. Entries checked: {n}. Its seal is below.",
    "السجل سليم. عدد القيود المفحوصة: {n}، وختمه أدناه.",
  ),
  broken: phrase("Entry {n} is altered or missing.", "القيد {n} معدَّل أو مفقود."),
};
