import { PushKind } from "../gen/taheet/social/v1/push_pb";
import { type Phrase, phrase } from "../language/phrase";

export const push = {
  title: phrase("Notifications on this device", "التنبيهات على هذا الجهاز"),
  enabled: phrase("Notify me when the game is out of sight", "نبّهني حين تكون اللعبة في الخلفية أو مغلقة"),
  turnOn: phrase("Notify me", "نبّهني"),
  turnedOn: phrase(
    "Notifications are on. Choose their kinds in the settings.",
    "فُعّلت التنبيهات. اختر أنواعها من الإعدادات.",
  ),
  forFriends: phrase("Hear of it when a friend invites you?", "أتريد تنبيهًا حين يدعوك صديق؟"),
  forLounge: phrase("Hear of it when the match starts?", "أتريد تنبيهًا حين تبدأ المباراة؟"),
  forTournament: phrase("Hear of it when the tournament starts?", "أتريد تنبيهًا حين تبدأ البطولة؟"),
  installFirst: phrase(
    "An iPhone or iPad gets notifications only once the game is on its home screen.",
    "لا تصل التنبيهات إلى iPhone وiPad إلا بعد إضافة اللعبة إلى الشاشة الرئيسية.",
  ),
  blocked: phrase(
    "This browser blocks the game's notifications. Allow them in its settings for this site.",
    "المتصفح يمنع تنبيهات اللعبة. اسمح بها من إعدادات الموقع في المتصفح.",
  ),
  unsupported: phrase(
    "This browser cannot get notifications here. The inbox still has them all.",
    "لا يستقبل هذا المتصفح التنبيهات هنا، وتجدها كلها في صفحة الإشعارات.",
  ),
  failed: phrase(
    "The browser could not reach its notification service. Try again later.",
    "تعذّر على المتصفح الوصول إلى خدمة التنبيهات. حاول لاحقًا.",
  ),
};

export const pushKinds: [PushKind, Phrase][] = [
  [PushKind.INVITATIONS, phrase("Invitations and challenges", "الدعوات والتحديات")],
  [PushKind.MATCHES, phrase("My match is starting", "بدء مباراتي")],
  [PushKind.TURNS, phrase("It is my turn", "حلول دوري")],
  [PushKind.TOURNAMENTS, phrase("My tournaments", "أخبار بطولاتي")],
  [PushKind.FRIENDS, phrase("Friend requests", "طلبات الصداقة")],
];
