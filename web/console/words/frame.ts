import { Role } from "../../src/gen/taheet/api/v1/api_pb";
import { counted, type Phrase, phrase } from "../../src/language/phrase";

export const frame = {
  console: phrase("Console", "لوحة الإدارة"),
  refresh: phrase("Refresh", "تحديث"),
  token: phrase("Personal token", "مفتاح الدخول الشخصي"),
  sharedToken: phrase("Shared token", "المفتاح المشترك"),
  rejected: phrase(
    "That token is wrong, has expired or was revoked. Sign in again.",
    "مفتاح الدخول خاطئ أو منتهٍ أو مُلغى. سجّل الدخول من جديد.",
  ),
  whereFrom: phrase(
    "An administrator can make you a token. On a new installation, {command} prints a link that signs you in.",
    "يُنشئ لك المدير مفتاح دخول. وفي التثبيت الجديد يطبع الأمر {command} رابطًا للدخول.",
  ),
};

export const roles: Record<Role, Phrase> = {
  [Role.UNSPECIFIED]: phrase("No role", "بلا دور"),
  [Role.VIEWER]: phrase("Viewer", "مشاهد"),
  [Role.SUPPORT]: phrase("Support", "دعم"),
  [Role.MODERATOR]: phrase("Moderator", "مراقب"),
  [Role.ADMINISTRATOR]: phrase("Administrator", "مدير"),
};

export const acting = {
  reason: phrase("Reason", "السبب"),
  logged: phrase("The log keeps it for good, so name no player in it.", "يبقى في السجل دائمًا، فلا تذكر فيه اسم لاعب."),
  toldAndLogged: phrase(
    "The player reads this. The log keeps it for good, so name nobody in it.",
    "سيقرؤه اللاعب، ويبقى في السجل دائمًا، فلا تذكر فيه اسم أحد.",
  ),
  needsReason: phrase("say why.", "اكتب سبب الإجراء."),
  needsWhole: phrase("enter a whole number from {least} to {most}.", "اكتب عددًا صحيحًا من {least} إلى {most}."),
  notAccepted: phrase("“{field}” was not accepted.", "لم تُقبل قيمة «{field}»."),
  onlyAvailable: phrase("The player has only {n} available.", "المتاح لدى اللاعب {n} فقط."),
  wentThrough: phrase(
    "An earlier try from this dialog went through, with other figures. Close it and look at the ledger.",
    "نُفّذت محاولة سابقة من هذه النافذة بقيم أخرى. أغلقها وراجع دفتر الكوينز.",
  ),
  mayRepeat: phrase(
    "It may have gone through. Sending it again from this dialog will not do it twice.",
    "ربما نُفّذ الإجراء، وإعادة إرساله من هذه النافذة لن تكرّره.",
  ),
  done: phrase("Done: {what}", "تم: {what}"),
};

export const lists = {
  when: phrase("When", "الوقت"),
  from: phrase("From", "من"),
  until: phrase("Until", "حتى"),
  kind: phrase("Kind", "النوع"),
  state: phrase("State", "الحالة"),
  over: phrase("Over", "انتهت المدة"),
  show: phrase("Show", "العرض"),
  actions: phrase("Actions", "الإجراءات"),
  operator: phrase("Operator", "المشرف"),
  room: phrase("Room id", "معرّف الطاولة"),
  replay: phrase("Replay", "الإعادة"),
  review: phrase("Review", "مراجعة"),
  edit: phrase("Edit", "تعديل"),
  remove: phrase("Remove", "حذف"),
  copy: phrase("Copy", "نسخ"),
  copied: phrase("Copied.", "تم النسخ."),
  stake: phrase("Stake", "الرهان"),
  lastUsed: phrase("Last used", "آخر استخدام"),
  yes: phrase("Yes", "نعم"),
  no: phrase("No", "لا"),
  idOf: phrase("{what} (id)", "{what} (المعرّف)"),
  outOf: phrase("{n} of {total}", "{n} من {total}"),
  people: phrase("People: {n}", "الأشخاص: {n}"),
  bots: phrase("Bots: {n}", "البوتات: {n}"),
  cutShort: phrase(
    "The file has only the first {n} rows. Narrow the list to get the rest.",
    "في الملف أول {n} صف فقط. ضيّق نطاق القائمة لتحصل على البقية.",
  ),
};

export const dayCount = counted(["{n} day", "{n} days"], ["يوم واحد", "يومان", "{n} أيام", "{n} يومًا", "{n} يوم"]);

/** What the server calls whoever uses the shared token. */
export const SHARED_TOKEN = "shared token";

export const operatorText = (name: string) => (name === SHARED_TOKEN ? frame.sharedToken() : name);
