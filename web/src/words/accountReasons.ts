import { type Phrase, phrase } from "../language/phrase";

export const signInAgain = phrase("Your session has ended. Sign in again.", "انتهت جلستك. سجّل الدخول من جديد.");

/** The refusals of the accounts package, by reason code. */
export const accountReasons: Record<string, Phrase> = {
  NAME_EMPTY: phrase("Enter a name.", "اكتب اسمًا."),
  NAME_TOO_LONG: phrase("That name is too long.", "الاسم طويل جدًا."),
  NAME_FORBIDDEN_CHARACTER: phrase(
    "The name has a hidden or control character in it.",
    "في الاسم رمز خفي أو غير مسموح به.",
  ),
  USERNAME_INVALID: phrase(
    "A username is 3 to 32 letters, digits, dots, hyphens or underscores.",
    "اسم المستخدم من 3 إلى 32 خانة: حروف أو أرقام أو نقاط أو شرطات.",
  ),
  USERNAME_TAKEN: phrase("That username is taken.", "اسم المستخدم محجوز."),
  PASSWORD_TOO_SHORT: phrase("A password needs at least 8 characters.", "كلمة المرور 8 خانات على الأقل."),
  PASSWORD_TOO_LONG: phrase("That password is too long.", "كلمة المرور طويلة جدًا."),
  ALREADY_REGISTERED: phrase("You already have a username.", "لديك اسم مستخدم بالفعل."),
  NOT_REGISTERED: phrase("Add a username and a password first.", "أضف اسم مستخدم وكلمة مرور أولًا."),
  WRONG_CREDENTIALS: phrase("Wrong username or password.", "اسم المستخدم أو كلمة المرور غير صحيحة."),
  TOO_MANY_ATTEMPTS: phrase("Too many wrong passwords.", "أُدخلت كلمة مرور خاطئة مرات كثيرة."),
  SESSION_ENDED: signInAgain,
  PLAYER_BANNED: phrase("This account is banned.", "هذا الحساب موقوف."),
  USERNAME_AMBIGUOUS: phrase(
    "Several accounts have spellings of this username. Type it exactly as you registered it.",
    "لهذا الاسم أكثر من حساب بإملاء مختلف. اكتبه تمامًا كما سجّلته.",
  ),
  MAIL_NOT_OFFERED: phrase(
    "This server sends no mail. Use recovery codes.",
    "هذا الخادم لا يرسل بريدًا. استعمل رموز الاستعادة.",
  ),
  EMAIL_INVALID: phrase("That is not an e-mail address.", "هذا ليس عنوان بريد إلكتروني صحيحًا."),
  EMAIL_TAKEN: phrase("Another account already has this address.", "هذا العنوان مستعمل في حساب آخر."),
  TOO_MANY_MAILS: phrase("You have asked for too much mail.", "طلبت رسائل كثيرة."),
  MAIL_LINK_INVALID: phrase(
    "This link has been used, has expired or is incomplete. Ask for another.",
    "هذا الرابط مستعمل أو منتهٍ أو ناقص. اطلب غيره.",
  ),
  RECOVERY_CODE_INVALID: phrase(
    "That code is wrong, has been used or was replaced by newer ones.",
    "الرمز غير صحيح، أو استُعمل من قبل، أو حلّت محلّه رموز أحدث.",
  ),
  PROVIDER_UNKNOWN: phrase("That way to sign in is no longer offered.", "طريقة الدخول هذه لم تعد متاحة."),
  PROVIDER_UNAVAILABLE: phrase(
    "The sign-in service is not answering. Try again later.",
    "خدمة الدخول لا تستجيب. حاول لاحقًا.",
  ),
  PROVIDER_REFUSED: phrase(
    "The sign-in service did not confirm who you are. Start again.",
    "لم تؤكّد خدمة الدخول هويتك. ابدأ من جديد.",
  ),
  PROVIDER_CANCELLED: phrase("You cancelled, so nothing has changed.", "ألغيت العملية، فلم يتغيّر شيء."),
  PROVIDER_VISIT_INVALID: phrase(
    "This sign-in took too long, or began in another browser. Start again.",
    "انتهت مهلة الدخول، أو أنه بدأ في متصفح آخر. ابدأ من جديد.",
  ),
  IDENTITY_TAKEN: phrase("That account is linked to another player.", "هذا الحساب مربوط بلاعب آخر."),
  PROVIDER_ALREADY_LINKED: phrase(
    "You have linked another account of that service. Unlink it first.",
    "سبق أن ربطت حسابًا آخر من هذه الخدمة. فكّ ربطه أولًا.",
  ),
  LAST_WAY_IN: phrase(
    "It is your only way to sign in. Add a password first.",
    "هذه وسيلتك الوحيدة للدخول. أضف كلمة مرور أولًا.",
  ),
  NAME_NOT_ALLOWED: phrase("That name is not allowed here. Choose another.", "هذا الاسم غير مسموح به. اختر اسمًا آخر."),
  NAME_RESERVED: phrase(
    "That name could be taken for staff or for a bot. Choose another.",
    "قد يُظنّ صاحب هذا الاسم مشرفًا أو بوتًا. اختر اسمًا آخر.",
  ),
  TOO_MANY_REPORTS: phrase("You have sent many reports today.", "أرسلت بلاغات كثيرة اليوم."),
  NOTHING_TO_REPORT: phrase(
    "That table or Lounge is no longer on record. You can report a player from their profile.",
    "لم يعد لهذه الطاولة أو الغرفة سجلّ. يمكنك الإبلاغ عن اللاعب من ملفه.",
  ),
  TOO_MANY_BLOCKS: phrase(
    "Your list of blocked and muted players is full. Take someone off it in Settings.",
    "قائمة المحظورين والمكتومين ممتلئة. أزل منها أحدًا من الإعدادات.",
  ),
  NOT_YOURSELF: phrase("You cannot do that to yourself.", "لا يمكنك فعل ذلك بنفسك."),
  PLAYER_CODE_INVALID: phrase(
    "That is not a player code. One has ten letters and digits: check each.",
    "هذا ليس رمز لاعب. الرمز عشرة حروف وأرقام، فراجعها.",
  ),
  TOO_MANY_EXPORTS: phrase("You have downloaded your data many times.", "نزّلت بياناتك مرات كثيرة."),
};
