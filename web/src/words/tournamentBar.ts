// The few words about tournaments that are needed before their screens are fetched.

import { phrase } from "../language/phrase";

export const tournamentBar = {
  title: phrase("Tournaments", "البطولات"),
  tile: phrase("Knockouts and arenas, with trophies", "خروج المغلوب وحلبات وكؤوس"),
  one: phrase("Tournament", "بطولة"),
  ofHost: phrase("\u200e{name}'s tournament", "بطولة {name}"),
  inIt: phrase("You are in a tournament", "أنت في بطولة"),
  seatedSoon: phrase("You will be taken to your table", "سننقلك إلى طاولتك"),
  back: phrase("Back to the tournament", "عُد إلى البطولة"),
};
