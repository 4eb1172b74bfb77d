import { Ground, SanctionKind } from "../gen/taheet/accounts/v1/accounts_pb";
import { dayAndTime } from "../language/format";
import { type Phrase, phrase } from "../language/phrase";

const otherGround = phrase("Something else", "سبب آخر");

/** What a player is reported or sanctioned for. */
export const grounds: Record<Ground, Phrase> = {
  [Ground.UNSPECIFIED]: otherGround,
  [Ground.CHEATING]: phrase("Cheating or playing as a team", "الغش أو التواطؤ"),
  [Ground.OFFENSIVE_NAME]: phrase("An offensive name", "اسم مسيء"),
  [Ground.HARASSMENT]: phrase("Harassing other players", "مضايقة اللاعبين"),
  [Ground.IMPERSONATION]: phrase("Passing for someone else", "انتحال شخصية"),
  [Ground.STALLING]: phrase("Stalling or leaving matches", "تعطيل المباريات أو تركها"),
  [Ground.SPAM]: phrase("Advertising", "الإعلانات"),
  [Ground.OTHER]: otherGround,
};

export const sanctionKinds: Record<SanctionKind, Phrase> = {
  [SanctionKind.UNSPECIFIED]: phrase("Sanction", "عقوبة"),
  [SanctionKind.WARNING]: phrase("Warning", "إنذار"),
  [SanctionKind.MUTE]: phrase("Mute", "كتم"),
  [SanctionKind.RENAME]: phrase("Forced rename", "تغيير الاسم إجباريًا"),
  [SanctionKind.BAN]: phrase("Ban", "إيقاف الحساب"),
};

export const sanctions = {
  warned: phrase("A warning from the moderators", "إنذار من المشرفين"),
  warnedMeans: phrase(
    "You can go on playing. If it happens again, you may be muted or banned.",
    "يمكنك مواصلة اللعب، لكن التكرار قد يعرّضك للكتم أو لإيقاف الحساب.",
  ),
  muted: phrase("The moderators have muted you", "كتمك المشرفون"),
  mutedMeans: phrase(
    "You can go on playing, but cannot send table talk or name a Lounge.",
    "يمكنك مواصلة اللعب، لكن دون إرسال رسائل الطاولة أو تسمية الغرف.",
  ),
  renamed: phrase("The moderators changed your name", "غيّر المشرفون اسمك"),
  renamedMeans: phrase(
    "You are now called {name}. You can choose any name but the old one.",
    "اسمك الآن {name}، ولك أن تختار أي اسم غير اسمك السابق.",
  ),
  keepName: phrase("Keep the name {name}", "أبقِ اسم {name}"),
  understood: phrase("I understand", "فهمت"),
  why: phrase("Why", "السبب"),
  ends: phrase("How long", "المدة"),
  until: phrase("Until {time}", "حتى {time}"),
  forGood: phrase("With no end date", "بلا تاريخ انتهاء"),
  brokeRules: phrase("Breaking the rules of conduct", "مخالفة قواعد السلوك"),
  banned: phrase("This account is banned", "هذا الحساب موقوف"),
  bannedMeans: phrase(
    "{name} cannot play while the ban lasts. Its coins and matches are kept.",
    "لا يمكن اللعب بحساب {name} ما دام موقوفًا، وتبقى الكوينز والمباريات محفوظة.",
  ),
  appeal: phrase(
    "If you think that this is a mistake, contact support and quote this:",
    "إن رأيت في ذلك خطأً فتواصل مع الدعم واذكر ما يلي:",
  ),
  checkAgain: phrase("Check whether it has ended", "تحقّق من انتهاء الإيقاف"),
  stillBanned: phrase("The ban has not ended.", "لم ينتهِ الإيقاف بعد."),
  otherAccount: phrase("Sign in to another account", "الدخول بحساب آخر"),
  banOutlivesAccount: phrase(
    "While the ban lasts, this account's e-mail address and linked sign-ins cannot be used for a new one.",
    "ما دام الإيقاف قائمًا فلن يُقبل بريد هذا الحساب ولا الحسابات المربوطة به في حساب جديد.",
  ),
};

export const safety = {
  open: phrase("Report, mute or block", "إبلاغ أو كتم أو حظر"),
  theTitle: phrase("The Lounge's name", "اسم الغرفة"),
  mute: phrase("Mute", "كتم"),
  muteMeans: phrase("Their table talk will not reach you.", "لن تصلك رسائله على الطاولة."),
  unmute: phrase("Unmute", "إلغاء الكتم"),
  isMuted: phrase("Muted", "مكتوم"),
  block: phrase("Block", "حظر"),
  blockMeans: phrase(
    "They cannot join your Lounge or send you table talk. You may still meet in Ranked.",
    "لن ينضم إلى غرفتك ولن تصلك رسائله. وقد تلتقيان في المباريات المصنّفة.",
  ),
  unblock: phrase("Unblock", "إلغاء الحظر"),
  isBlocked: phrase("Blocked", "محظور"),
  notTold: phrase("The player is not told of any of these.", "لا يعلم اللاعب بأيٍّ من هذه الإجراءات."),
  report: phrase("Report", "إبلاغ"),
  reportMeans: phrase("The moderators will look into it.", "سينظر المشرفون في الأمر."),
  reportOf: phrase("Report {name}", "الإبلاغ عن {name}"),
  whatIsWrong: phrase("What is wrong?", "ما المشكلة؟"),
  comment: phrase("Details (optional)", "تفاصيل (اختياري)"),
  send: phrase("Send the report", "أرسل البلاغ"),
  reported: phrase("Thank you. The moderators have your report.", "شكرًا لك. وصل بلاغك إلى المشرفين."),
  list: phrase("Blocked and muted players", "المحظورون والمكتومون"),
  nobody: phrase(
    "You have blocked and muted nobody. You can do so from a table, a Lounge or a player's profile.",
    "لم تحظر أحدًا ولم تكتمه. يمكنك ذلك من الطاولة أو الغرفة أو ملف اللاعب.",
  ),
};

export const playerCode = {
  yours: phrase("Your player code", "رمز اللاعب الخاص بك"),
  purpose: phrase("Quote it to support, or give it to friends.", "اذكره للدعم، أو أعطه لأصدقائك."),
  copy: phrase("Copy", "نسخ"),
  copied: phrase("Code copied.", "نُسخ الرمز."),
  friends: phrase("A friend's player code", "رمز صديقك"),
  find: phrase("Find", "ابحث"),
};

export const privacy = {
  title: phrase("Privacy", "الخصوصية"),
  download: phrase("Download my data", "تنزيل بياناتي"),
  contents: phrase(
    "All that we hold about you, as a JSON file: your account, coins, ratings and matches.",
    "كل ما نحفظه عنك في ملف JSON: حسابك والكوينز وتصنيفك ومبارياتك.",
  ),
  downloaded: phrase("Your data is downloaded.", "نُزّلت بياناتك."),
  inParts: phrase(
    "Your data comes in several files: {n}. Let the browser download them all.",
    "بياناتك في عدة ملفات، عددها {n}. اسمح للمتصفح بتنزيلها كلها.",
  ),
};

export function sanctionTitle(kind: SanctionKind): string {
  if (kind === SanctionKind.MUTE) return sanctions.muted();
  return kind === SanctionKind.RENAME ? sanctions.renamed() : sanctions.warned();
}

/** A ground as the sanctioned player reads it, to whom "something else" would say nothing. */
export const groundText = (ground: Ground) =>
  ((ground && ground !== Ground.OTHER && grounds[ground]) || sanctions.brokeRules)();

export const endText = (untilMs: number | bigint) =>
  untilMs ? sanctions.until({ time: dayAndTime(untilMs) }) : sanctions.forGood();
