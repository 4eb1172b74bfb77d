import type { Suit } from "../cards/card";
import type { Hint } from "../gen/taheet/table/v1/room_pb";
import { phrase } from "../language/phrase";
import { type Company, nameOf, written } from "../table/narration";
import { suitNames } from "./cards";

const bestOdds = phrase(
  "No one fact decides it: this is the coach's pick.",
  "لا سبب واحد يحسم الأمر: هذا اختيار المدرّب.",
);

/** By the coach's reason code. */
export const hintReasons: Record<string, (values: { name: string; suit: string }) => string> = {
  ONLY_CARD: phrase("It is your only legal card.", "هي الورقة الوحيدة المسموح بها."),
  DUCK_VOID: phrase(
    "{name} has no {suit}: stay under the highest card, and someone else picks up.",
    "ليس مع {name} شيء من {suit}: ابقَ تحت الورقة الأعلى ليأخذ اللمّة غيرك.",
  ),
  STAY_UNDER: phrase(
    "It stays under the highest card, so you cannot pick up.",
    "تبقى تحت الورقة الأعلى، فلن تأخذ هذه اللمّة.",
  ),
  LAST_TO_PLAY: phrase(
    "You play last, so the trick burns whatever you play.",
    "أنت آخر من يلعب، فاللمّة ستحترق مهما لعبت.",
  ),
  ALL_CAN_FOLLOW: phrase(
    "Everyone after you holds {suit}, so the trick will burn.",
    "كل من بعدك معه من {suit}، فاللمّة ستحترق.",
  ),
  FORCE_HIGHER: phrase(
    "{name} has to play higher in {suit}, so you cannot pick up.",
    "لا مفرّ من ورقة أعلى في {suit} من يد {name}، فلن تأخذ اللمّة.",
  ),
  AVOID_VOID: phrase("{name} has no {suit}, so lead another suit.", "ليس مع {name} شيء من {suit}، فافتح بنوع آخر."),
  EMPTY_SUIT: phrase(
    "It is the last of your {suit}; without them you can TAHEET when they are led.",
    "هي آخر ما معك من {suit}، وبعدها تلعب TAHEET كلما فُتح هذا النوع.",
  ),
  SHED_HIGH: phrase(
    "Nobody after you is known to lack {suit}: a good moment to shed your highest.",
    "لم يظهر أن أحدًا بعدك خالٍ من {suit}: فرصة للتخلص من أعلى ورقة.",
  ),
  PLAY_LOW: phrase(
    "Someone after you holds higher {suit}, and your lowest is the easiest to beat.",
    "مع أحد ممن بعدك أعلى منها من {suit}، وأصغر ما معك أسهل أن يُعلى عليه.",
  ),
  LOW_BEFORE_VOID: phrase(
    "{name} has no {suit}: play your lowest, and hope that someone plays higher first.",
    "ليس مع {name} شيء من {suit}: العب أصغر ما معك، لعلّ أحدًا يعلوها قبل ذلك.",
  ),
  GIVE_HIGH: phrase(
    "{name} picks up: give away your highest card in {suit}.",
    "اللمّة ذاهبة إلى {name}: تخلّص من أعلى ما معك من {suit}.",
  ),
  BEST_ODDS: bestOdds,
};

export const coach = {
  play: phrase("Play {card}.", "العب {card}."),
  review: phrase("Coach's review", "مراجعة المدرّب"),
  about: phrase(
    "The moves that raised your chance of losing most, judged only on what you could know then.",
    "أكثر الحركات التي رفعت احتمال خسارتك، بحسب ما كان يمكنك معرفته وقتها فقط.",
  ),
  ask: phrase("Review my play", "راجع لعبي"),
  thinking: phrase("The coach is thinking…", "المدرّب يفكّر…"),
  clean: phrase("No move stood out as a mistake. Well played!", "لا خطأ يستحق الذكر. أحسنت!"),
  cleanSoFar: phrase(
    "None of the moves that you chose yourself stood out as a mistake.",
    "لا خطأ يستحق الذكر في الحركات التي اخترتها بنفسك.",
  ),
  noChoice: phrase(
    "You chose no card in this match, so there is nothing to review.",
    "لم تختر أي ورقة بنفسك في هذه المباراة، فليس هناك ما يُراجَع.",
  ),
  instead: phrase("You played {played} but {better} was better.", "لعبت {played}، وكان الأفضل {better}."),
  chance: phrase("Chance of losing: {played} instead of {better}", "احتمال الخسارة: {played} بدلًا من {better}"),
};

export function hintReason({ reason, seat, suit }: Hint, company: Company): string {
  const values = { name: seat === undefined ? "" : nameOf(company, seat), suit: suitNames[suit as Suit]?.() ?? "" };
  return (hintReasons[reason] ?? bestOdds)(values);
}

export const advise = (hint: Hint, company: Company) =>
  `${coach.play({ card: written(hint.card) })} ${hintReason(hint, company)}`;
