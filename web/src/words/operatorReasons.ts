import { type Phrase, phrase } from "../language/phrase";

/** The refusals that only operators meet, by reason code. */
export const operatorReasons: Record<string, Phrase> = {
  OPERATOR_NOT_FOUND: phrase("No operator has this name.", "لا يوجد مشرف بهذا الاسم."),
  OPERATOR_NAME_TAKEN: phrase("Another operator has this name, or had it.", "هذا الاسم لمشرف آخر، حاليّ أو سابق."),
  NOT_AN_OPERATOR: phrase("That account is not an operator's here.", "هذا الحساب ليس لأحد المشرفين هنا."),
  OWN_ROLE: phrase("You cannot remove yourself or lower your own role.", "لا يمكنك إزالة نفسك أو خفض صلاحياتك بنفسك."),
  LIST_FULL: phrase("The list is full. Remove something from it first.", "القائمة ممتلئة. احذف منها شيئًا أولًا."),
  SANCTION_NOT_FOUND: phrase("This player has no such sanction.", "لا توجد هذه العقوبة على هذا اللاعب."),
  QUEUES_CHANGED: phrase(
    "Another operator has changed the queues. Load them again.",
    "غيّر مشرف آخر قوائم الانتظار. أعد تحميلها.",
  ),
  SCHEDULE_NOT_FOUND: phrase("There is no such schedule.", "هذا الجدول غير موجود."),
  FLAG_NOT_FOUND: phrase("There is no such flag.", "هذا الاشتباه غير موجود."),
};
