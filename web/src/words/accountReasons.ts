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
  NOT_REGISTERED: phrase("A guest has no password to change.", "ليس للضيف كلمة مرور ليغيّرها."),
  WRONG_CREDENTIALS: phrase("Wrong username or password.", "اسم المستخدم أو كلمة المرور غير صحيحة."),
  TOO_MANY_ATTEMPTS: phrase("Too many wrong passwords.", "أُدخلت كلمة مرور خاطئة مرات كثيرة."),
  SESSION_ENDED: signInAgain,
  PLAYER_BANNED: phrase("This account is banned.", "هذا الحساب محظور."),
};
