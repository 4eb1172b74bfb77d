import { phrase } from "../../src/language/phrase";

export const social = {
  relation: phrase("Relation", "العلاقة"),
  friend: phrase("Friend", "صديق"),
  received: phrase("Request received", "طلب وارد"),
  sent: phrase("Request sent", "طلب صادر"),
  since: phrase("Since", "منذ"),
  noFriends: phrase("No friends and no requests.", "لا أصدقاء ولا طلبات."),
  hidden: phrase("This player appears offline to their friends.", "يظهر هذا اللاعب لأصدقائه غير متصل."),
  says: phrase("What the player reads", "ما يقرؤه اللاعب"),
  read: phrase("Read", "مقروء"),
  noNotifications: phrase("The inbox is empty.", "لا إشعارات."),
  push: phrase("Devices that take pushes", "الأجهزة التي تستقبل التنبيهات"),
  service: phrase("Push service", "خدمة التنبيهات"),
  noPush: phrase("No device takes pushes.", "لا جهاز يستقبل التنبيهات."),
  chart: phrase("Friends and invitations", "الصداقات والدعوات"),
  requests: phrase("Requests", "الطلبات"),
  friendships: phrase("New friendships", "الصداقات الجديدة"),
  invitations: phrase("Invitations", "الدعوات"),
  pushChart: phrase("Notifications and pushes", "الإشعارات والتنبيهات"),
  pushed: phrase("Pushes sent", "تنبيهات أُرسلت"),
  notPushed: phrase("Pushes that failed", "تنبيهات تعذّر إرسالها"),
};
