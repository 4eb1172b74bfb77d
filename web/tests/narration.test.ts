import { clone } from "@bufbuild/protobuf";
import { afterEach, beforeEach, expect, test } from "vitest";
import { BotLevel } from "../src/gen/taheet/game/v1/game_pb";
import { StageReplaySchema } from "../src/gen/taheet/table/v1/history_pb";
import { Mover, TrickEnd } from "../src/gen/taheet/table/v1/room_pb";
import { chosenLanguage } from "../src/language/language";
import { countChoices } from "../src/replay/choices";
import { framesOf } from "../src/replay/frames";
import { headline } from "../src/room/headline";
import { nameOf, narrateTrick, type Sitter } from "../src/table/narration";
import { answers } from "../src/words/guide";
import { lesson } from "./lesson";

const plain = (text: string) => text.replace(/[\u2066-\u2069]/g, "");
const person = (displayName: string) => ({ playerId: "1", displayName, bot: BotLevel.UNSPECIFIED });
const bot = (botNumber: number) => ({ playerId: "", displayName: "", bot: BotLevel.EASY, botNumber });
const names = (seats: Sitter[]) => seats.map((_, seat) => nameOf({ seats }, seat));

beforeEach(() => {
  chosenLanguage.value = "en";
});
afterEach(() => {
  chosenLanguage.value = null;
});

test.each([
  [[1, 2], 0, "You won!"],
  [[1, 2], 1, "Better luck next time"],
  [[1, 1], 0, "It is a draw"],
  [[1, 1], undefined, "It is a draw"],
  [[1, 1, 3], 1, "You share place 1"],
  [[1, 2, 2], 2, "You share place 2"],
  [[1, 2, 3], 1, "You finished in place 2"],
  [[1, 1, 3], undefined, "The match is over"],
  [[], 0, "The match is over"],
])("places %j tell seat %s: %s", (places, me, text) => {
  const standings = places.map((place, seat) => ({ seat, place }));
  expect(headline(standings, me)).toEqual({ text, won: text === "You won!" });
});

test("no two seats have one name", () => {
  expect(names(["Sami", "Sami", "Sami (2)", "", ""].map(person))).toEqual([
    "Sami",
    "Sami (3)",
    "Sami (2)",
    "Former player",
    "Former player (2)",
  ]);
  expect(names([person("Suhail"), bot(1)])).toEqual(["Suhail", "Suhail (2)"]);
});

test("a bot keeps its name in any seat, and one from an older server is named by its seat", () => {
  expect(names([bot(3), person("Sami")])[0]).toBe(names([person("Sami"), bot(3)])[1]);
  expect(names([bot(0), bot(0)])).toEqual(["Suhail", "Saqr"]);
});

test("the end of a trick is told with its reason", () => {
  const company = { seats: ["Sami", "Omar", "Fahd"].map(person) };
  const tell = (end: TrickEnd, cards: string, me?: number) => {
    const played = cards.split(" ").map((card, seat) => ({ card, seat, owner: seat }));
    return plain(narrateTrick({ end, seat: 1, cards: played }, { ...company, me }));
  };
  expect(tell(TrickEnd.TAHEET, "5C QC AH")).toBe(
    "TAHEET! Omar picks up 3 cards. Fahd had no clubs, and Q♣ was the highest.",
  );
  expect(tell(TrickEnd.TAHEET, "5C QC AH", 2)).toContain("You had no clubs");
  expect(tell(TrickEnd.BURN, "5C QC 2C")).toBe(
    "Burn! Omar had the highest card. Everyone played clubs, so the cards leave the stage.",
  );
});

test("a review counts only the cards that the person chose, among several", () => {
  const count = (mover: Mover) => {
    const stage = clone(StageReplaySchema, lesson);
    for (const { kind } of stage.events) if (kind.case === "cardPlayed") kind.value.mover = mover;
    return [0, 1, 2, 3].map((seat) => countChoices([framesOf(1, stage)], seat));
  };
  // Seat 2 leads three times; each of the others has one choice, and its other cards are forced.
  const choices = [1, 1, 3, 1];
  expect(count(Mover.PLAYER)).toEqual(choices.map((own) => ({ own, missed: 0 })));
  expect(count(Mover.CLOCK)).toEqual(choices.map((missed) => ({ own: 0, missed })));
});

test("the guide does not call a published rule a house rule", () => {
  const said = (part: "answer" | "house") => answers.map((each) => each[part]?.en).join(" ");
  for (const published of [/order of their last cards/, /never touches your coins/, /Any card of the led suit/]) {
    expect(said("answer")).toMatch(published);
    expect(said("house")).not.toMatch(published);
  }
  expect(said("house")).not.toContain("Practice");
});
