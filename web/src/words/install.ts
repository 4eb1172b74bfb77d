import { phrase } from "../language/phrase";

export const install = {
  title: phrase("Install the app", "ثبّت التطبيق"),
  action: phrase("Install", "ثبّت"),
  offer: phrase("Put TAHEET on your home screen", "أضف TAHEET إلى شاشتك الرئيسية"),
  why: phrase(
    "It opens in one tap and fills the screen, and its guide works with no connection.",
    "يفتح بلمسة ويملأ الشاشة، ويعمل دليله بلا اتصال.",
  ),
  share: phrase("Tap the browser's Share button.", "اضغط زر المشاركة في المتصفح."),
  add: phrase("Choose “Add to Home Screen”.", "اختر «إضافة إلى الشاشة الرئيسية»."),
  open: phrase("Open TAHEET from its new icon.", "افتح TAHEET من أيقونته الجديدة."),
  signInThere: phrase("You will sign in once more in the app.", "ستسجّل الدخول مرة أخرى داخل التطبيق."),
  guestStays: phrase(
    "On an iPhone the app does not share this browser's guest. Register first, to take your coins and friends with you.",
    "على iPhone لا ينتقل حساب الضيف من المتصفح إلى التطبيق. أنشئ حسابًا أولًا لتبقى معك الكوينز والأصدقاء.",
  ),
};
