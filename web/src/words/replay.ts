import { phrase } from "../language/phrase";

export const replay = {
  title: phrase("Replay", "إعادة المباراة"),
  play: phrase("Play", "تشغيل"),
  pause: phrase("Pause", "إيقاف مؤقت"),
  previous: phrase("Step back", "خطوة إلى الخلف"),
  next: phrase("Step forward", "خطوة إلى الأمام"),
  position: phrase("Position", "موضع العرض"),
  hands: phrase("All hands", "أوراق الجميع"),
  leads: phrase("{name} leads the next trick.", "افتتاح اللمّة التالية عند {name}."),
  unfinished: phrase("Unfinished", "لم تكتمل"),
  share: phrase("Share this position", "شارك هذا الموضع"),
  verified: phrase("Deal verified by your browser", "تحقّق متصفحك من التوزيع"),
  verifiedSeen: phrase(
    "Each seed matches the fingerprint that this browser saw during the match, and deals exactly these hands.",
    "بذرة كل مرحلة تطابق البصمة التي رآها هذا المتصفح أثناء المباراة، وتعطي هذه الأوراق نفسها.",
  ),
  verifiedRecorded: phrase(
    "Each seed matches the fingerprint in the match's record, and deals exactly these hands.",
    "بذرة كل مرحلة تطابق البصمة المحفوظة في سجل المباراة، وتعطي هذه الأوراق نفسها.",
  ),
  notVerified: phrase("The deal does not match its fingerprint", "التوزيع لا يطابق بصمته"),
  others: phrase("See my matches", "اعرض مبارياتي"),
  nothing: phrase("No cards were dealt in this match.", "لم تُوزَّع أوراق في هذه المباراة."),
};
