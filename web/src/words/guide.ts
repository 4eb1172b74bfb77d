import { type Phrase, phrase } from "../language/phrase";

export const guide = {
  tab: phrase("Learn", "تعلّم"),
  title: phrase("How to play", "طريقة اللعب"),
  watch: phrase("Watch a round", "شاهد جولة"),
  watchNote: phrase("A short stage, explained move by move", "مرحلة قصيرة مشروحة خطوة بخطوة"),
  answers: phrase("Quick answers", "أسئلة سريعة"),
  houseRule: phrase("House rule", "من قواعدنا"),
  houseRules: phrase(
    "“House rule” marks what we decided where the game's published rules are silent or can be read two ways.",
    "عبارة «من قواعدنا» تعني ما قرّرناه نحن حيث سكتت قواعد اللعبة المنشورة أو احتملت معنيين.",
  ),
  tryIt: phrase("Try it in Practice", "جرّبها في Practice"),
};

export const cast = [phrase("Sami", "سامي"), phrase("Omar", "عمر"), phrase("Khalid", "خالد"), phrase("Fahd", "فهد")];

export const chapters = {
  goal: {
    title: phrase("The goal", "الهدف"),
    text: phrase(
      "From 2 to 13 players share out one deck of 52 cards. Empty your hand and you go out as a winner. The last player holding cards is the only loser.",
      "تُوزَّع 52 ورقة كلها على اللاعبين، من لاعبَين إلى 13. من تنفد أوراقه يخرج فائزًا، وآخر من تبقى معه أوراق هو الخاسر الوحيد.",
    ),
    picture: phrase("The ace is the highest card and the 2 is the lowest.", "الآس أعلى الأوراق، والاثنان أصغرها."),
  },
  opening: {
    title: phrase("The opening", "الافتتاح"),
    text: phrase(
      "Whoever holds {card} plays it first. The turn then passes to the right, counter-clockwise. In later tricks the leader opens with any card.",
      "يبدأ صاحب {card} ويلعبها هي أولًا، ثم ينتقل الدور إلى اليمين، عكس عقارب الساعة. وفي اللمّات التالية يفتح القائد بأي ورقة.",
    ),
    picture: phrase("Every stage starts with this card.", "بهذه الورقة تبدأ كل مرحلة."),
  },
  following: {
    title: phrase("Follow the led suit", "اتبع النوع المفتوح"),
    text: phrase(
      "A trick's first card sets the led suit. If you hold that suit you must play it, high or low as you like.",
      "أول ورقة في اللمّة تحدد النوع المفتوح. إن كان معك منه وجب أن تلعب منه، ولك أن تختار ورقة كبيرة أو صغيرة.",
    ),
    picture: phrase(
      "Hearts were led, so only the hearts in this hand can be played.",
      "فُتحت الكبّة، فلا يُلعب من هذه اليد إلا الكبّة.",
    ),
  },
  burn: {
    title: phrase("Burn", "Burn: احتراق اللمّة"),
    text: phrase(
      "When everyone follows suit, the cards leave the stage for good. Whoever played the highest leads the next trick.",
      "إذا لعب الجميع من النوع المفتوح خرجت أوراق اللمّة من المرحلة نهائيًا، وافتتح اللمّة التالية صاحب أعلى ورقة.",
    ),
    picture: phrase("All four are diamonds. They burn, and Khalid leads.", "الأربع كلها ديناري، فتحترق ويفتح خالد."),
  },
  taheet: {
    title: phrase("TAHEET", "TAHEET: قطع اللمّة"),
    text: phrase(
      "With none of the led suit, you may play any card. That ends the trick at once, and whoever played the highest card of the led suit picks up everything on the table.",
      "إن لم يكن معك من النوع المفتوح فالعب أي ورقة. تنتهي اللمّة فورًا، ويأخذ كل ما على الطاولة صاحب أعلى ورقة من النوع المفتوح.",
    ),
    picture: phrase(
      "Khalid has no clubs. Omar played the highest club and picks up all three.",
      "ليس مع خالد سباتي. أعلى سباتي ورقة عمر، فيأخذ الثلاث.",
    ),
  },
  request: {
    title: phrase("Card requests", "طلب الأوراق"),
    text: phrase(
      "In a Lounge, while three or more players hold cards, you may ask the nearest of them on your left or right for their whole hand. If they accept, it is yours and they go out as a winner. A person may decline; a bot always accepts.",
      "في Lounge، وما دام ثلاثة لاعبين أو أكثر معهم أوراق، لك أن تطلب أوراق أقربهم عن يمينك أو يسارك. إن قبل صارت كلها لك وخرج فائزًا. للّاعب أن يرفض، أما البوت فيقبل دائمًا.",
    ),
    picture: phrase(
      "Why ask? Your neighbour holds only these, and would TAHEET each spade that you lead.",
      "ولماذا تطلب؟ جارك ليس معه إلا هاتان، وسيقطع عليك كلما فتحت بالبستوني.",
    ),
  },
};

/** `house` is the part of an answer that we decided: the rules marked D in docs/rules.md, and what the table adds. */
export const answers: { question: Phrase; answer?: Phrase; house?: Phrase }[] = [
  {
    question: phrase("Must I beat the highest card?", "هل يجب أن ألعب ورقة أعلى؟"),
    answer: phrase(
      "No. Any card of the led suit will do, and staying under the highest is often safer.",
      "لا. تكفي أي ورقة من النوع المفتوح، والبقاء تحت الأعلى أسلم في الغالب.",
    ),
  },
  {
    question: phrase("Who leads after a TAHEET?", "من يفتح بعد TAHEET؟"),
    house: phrase("The player who picked up.", "من أخذ اللمّة."),
  },
  {
    question: phrase("Can the first trick end in a TAHEET?", "هل يقع TAHEET في اللمّة الأولى؟"),
    house: phrase(
      "Yes, like any other. Whoever played the ace of spades picks up.",
      "نعم، مثل أي لمّة، ويأخذها صاحب آس البستوني.",
    ),
  },
  {
    question: phrase("I played my last card. Why am I still in?", "لعبت آخر ورقة، فلماذا لم أخرج؟"),
    house: phrase(
      "Going out is settled when the trick ends. If your card is the highest at a TAHEET, you pick up and play on.",
      "يُحسم الخروج عند انتهاء اللمّة. فإن وقع TAHEET وورقتك هي الأعلى أخذت اللمّة وواصلت اللعب.",
    ),
  },
  {
    question: phrase("What if several players go out in one trick?", "ماذا لو خرج أكثر من لاعب في لمّة واحدة؟"),
    answer: phrase("The order of their last cards decides their places.", "ترتيب أوراقهم الأخيرة يحدد مراكزهم."),
    house: phrase(
      "That is the order in which the cards were played, not their rank. If a Burn empties every hand, the last to play loses.",
      "والمقصود ترتيب لعبها لا قيمتها. وإن أفرغ Burn أيدي الجميع خسر آخرهم لعبًا.",
    ),
  },
  {
    question: phrase("Who leads if the winner of a Burn has gone out?", "من يفتح إذا خرج صاحب أعلى ورقة في Burn؟"),
    house: phrase("The nearest player on their right who holds cards.", "أقرب لاعب عن يمينه معه أوراق."),
  },
  {
    question: phrase("What about the giver's card on the table?", "ما مصير ورقة من سلّم أوراقه وهي على الطاولة؟"),
    house: phrase(
      "The asker answers for it: they pick up if it is the highest at a TAHEET, and lead if it wins a Burn.",
      "يتحملها صاحب الطلب: يأخذ اللمّة إن كانت الأعلى عند TAHEET، ويفتح إن كانت الأعلى عند Burn.",
    ),
  },
  {
    question: phrase("How often can I ask for cards?", "كم مرة يمكنني طلب الأوراق؟"),
    house: phrase(
      "At any moment, until you have been declined twice in a stage. A request unanswered for 10 seconds is declined.",
      "في أي وقت، إلى أن يُرفض طلبك مرتين في المرحلة. والطلب الذي يبقى 10 ثوانٍ بلا رد يُعدّ مرفوضًا.",
    ),
  },
  {
    question: phrase("Who wins a match, and the coins?", "من يفوز بالمباراة وبالكوينز؟"),
    house: phrase(
      "Fewest stages lost wins, then the better places. Each stage's loser pays the stake, and earlier places get more of it.",
      "الأقل خسارةً للمراحل، ثم الأفضل في المراكز. خاسر كل مرحلة يدفع الرهان، وللأسبق خروجًا حصة أكبر.",
    ),
  },
  {
    question: phrase("Does Practice count?", "هل تُحتسب مباريات Practice؟"),
    answer: phrase(
      "No. It never touches your coins, ranking or statistics.",
      "لا. لا أثر لها في الكوينز ولا التصنيف ولا الإحصاءات.",
    ),
  },
  {
    question: phrase("What if my time runs out or I lose my connection?", "ماذا لو انتهى وقتي أو انقطع اتصالي؟"),
    house: phrase(
      "A card is played for you. After two in a row a bot takes your seat until you play a card or tap “I am back”, and the result still counts.",
      "تُلعب عنك ورقة، وبعد مرتين متتاليتين يجلس بوت مكانك حتى تلعب ورقة أو تضغط «لقد عدت»، وتُحتسب النتيجة عليك.",
    ),
  },
  {
    question: phrase("Is the deal fair?", "هل التوزيع عادل؟"),
    answer: phrase(
      "The cards are fixed before play by a secret random seed. The replay reveals it, and your browser deals again from it to check.",
      "تتحدد الأوراق قبل اللعب ببذرة عشوائية سرّية. تُكشف البذرة في الإعادة، فيعيد متصفحك التوزيع منها ليتحقق.",
    ),
  },
  {
    question: phrase("Can I play with a keyboard?", "هل يمكنني اللعب بلوحة المفاتيح؟"),
    answer: phrase(
      "Yes. Left and right move along your hand, up and down jump between the legal cards, and Enter plays.",
      "نعم. السهمان الأيمن والأيسر للتنقل بين أوراقك، والعلوي والسفلي بين المسموح منها، وEnter للّعب.",
    ),
  },
];

export const lesson = {
  dealt: phrase(
    "Four friends in a Lounge, with three cards each to keep it short. The aim is not to be the last with cards.",
    "أربعة أصدقاء في Lounge، ومع كل منهم ثلاث أوراق للاختصار. المطلوب ألا تكون آخر من معه أوراق.",
  ),
  opens: phrase(
    "{name} holds {card}, so he starts, and must start with it.",
    "مع {name} ورقة {card}، فهو من يبدأ، وبها تحديدًا.",
  ),
  leads: phrase(
    "{name} leads {card}. The led suit is now {suit}.",
    "يفتح {name} بـ {card}، فيصير النوع المفتوح {suit}.",
  ),
  passesRight: phrase(
    "The turn passes to the right, counter-clockwise. {name} follows suit with {card}.",
    "ينتقل الدور إلى اليمين، عكس عقارب الساعة. يتبع {name} النوع بـ {card}.",
  ),
  follows: phrase("{name} holds {suit}, so he must follow: {card}.", "مع {name} من {suit}، فعليه أن يلعب منه: {card}."),
  cuts: phrase(
    "{name} has no {suit}, so he may play anything: {card}.",
    "ليس مع {name} شيء من {suit}، فيلعب ما يشاء: {card}.",
  ),
  burn: phrase(
    "Burn! Everyone followed, so these cards leave the stage. {name} played the highest.",
    "Burn! لعب الجميع من النوع نفسه، فتخرج هذه الأوراق من المرحلة. الأعلى ورقة {name}.",
  ),
  taheet: phrase(
    "TAHEET! The trick ends at once. {name} played the highest of the led suit and picks it all up.",
    "TAHEET! تنتهي اللمّة فورًا، ويأخذها كلها {name} لأنه صاحب أعلى ورقة من النوع المفتوح.",
  ),
  next: phrase("So {name} leads the next trick.", "ولذلك يفتح {name} اللمّة التالية."),
  asks: phrase(
    "Only in a Lounge: {asker} asks his neighbour {giver} for his whole hand.",
    "في Lounge فقط: يطلب {asker} من جاره {giver} أوراقه كلها.",
  ),
  gives: phrase("{giver} accepts, and his hand goes to {asker}.", "يقبل {giver}، فتنتقل أوراقه إلى {asker}."),
  out: phrase(
    "{name} has no cards left and goes out as a winner, in place {n}.",
    "نفدت أوراق {name}، فيخرج فائزًا في المركز {n}.",
  ),
  loses: phrase(
    "Only {name} still holds cards, so he is the one loser.",
    "لم تبقَ أوراق إلا مع {name}، فهو الخاسر الوحيد.",
  ),
};
