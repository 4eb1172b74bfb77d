import { expect } from "@playwright/test";
import { newId } from "../../src/api/id";
import { Cause } from "../../src/gen/taheet/economy/v1/economy_pb";
import {
  Cancellation,
  TournamentFormat,
  type TournamentSettings,
} from "../../src/gen/taheet/matchmaking/v1/tournament_pb";
import { account } from "../../src/words/account";
import { common } from "../../src/words/common";
import { friends } from "../../src/words/friends";
import { inbox, news } from "../../src/words/inbox";
import { lounge, ranked } from "../../src/words/lobby";
import { board, causes, profile } from "../../src/words/records";
import { tournamentBar } from "../../src/words/tournamentBar";
import { bracket, cancellations, entry, hosting, rules, tournaments } from "../../src/words/tournaments";
import { Friend } from "../friend";
import { staff } from "../staff";
import { SMALL_PHONE, test } from "../visitor";

const reason = "A test";
const COINS = '.top a[href="/wallet"]';
const CROWD = 64;

async function schedule(settings: Partial<Omit<TournamentSettings, "$typeName">>, startsAtMs = 0n): Promise<string> {
  const tournamentId = newId();
  await staff().tournaments.scheduleTournament({ tournamentId, settings, startsAtMs, reason });
  return tournamentId;
}

async function entrants(tournamentId: string, names: string[]): Promise<Friend[]> {
  const enter = async (name: string) => {
    const friend = await Friend.guest(name);
    await friend.tournaments.enterTournament({ tournamentId, requestId: newId() });
    return friend;
  };
  const all: Friend[] = [];
  for (let done = 0; done < names.length; done += 20)
    all.push(...(await Promise.all(names.slice(done, done + 20).map(enter))));
  return all;
}

const start = (tournamentId: string) => staff().tournaments.startTournament({ tournamentId, reason });

/** The room that this player is next given, and who of `all` sits in it. */
async function tableOf(player: Friend, all: Friend[], after = "") {
  const roomOf = async (each: Friend) => (await each.matchmaking.getStatus({})).roomId;
  await expect.poll(async () => ["", after].includes(await roomOf(player))).toBe(false);
  const [roomId, rooms] = [await roomOf(player), await Promise.all(all.map(roomOf))];
  const seated = all.filter((_, index) => rooms[index] === roomId);
  const play = async () => {
    const [result] = await Promise.all(seated.map((each) => each.play(roomId)));
    const winnerId = result?.seats[result.standings.find(({ place }) => place === 1)?.seat ?? -1]?.playerId;
    return seated.find(({ playerId }) => playerId === winnerId) as Friend;
  };
  return { roomId, seated, play };
}

test("a knockout with a fee, from its list to a trophy", async ({ visit }) => {
  const settings = { title: "Friday cup", titleAr: "كأس الجمعة", seats: 2, entryFee: 100n, prizePercents: [70, 30] };
  const tournamentId = await schedule(settings);
  const me = await Friend.guest("سلمى");
  const open = (as: Friend) => visit("ar", { as, viewport: SMALL_PHONE });
  const mine = await open(me);
  await mine.page.goto("/");
  await mine.link(tournamentBar.title).click();
  await expect(mine.page.locator(".event", { hasText: settings.titleAr })).toBeVisible();
  await mine.inspect("tournaments");
  await mine.page.getByText(settings.titleAr).click();
  await expect(mine.text(rules.knockoutTies)).toBeVisible();
  const all = [me, ...(await entrants(tournamentId, ["Omar", "هدى", "عبد الرحمن بن عبد الله"]))];
  await expect(mine.page.locator(".prizes b")).toHaveText(["210", "90"]);
  await mine.inspect("tournament-door");
  await mine.button(entry.enterFor).click();
  await expect(mine.page.locator(COINS)).toContainText("900");
  await mine.button(entry.withdraw).click();
  await expect(mine.page.locator(COINS)).toContainText("1,000");
  await mine.button(entry.enterFor).click();
  await expect(mine.text(entry.ready)).toBeVisible();
  await mine.page.goto("/ranked");
  await mine.button(ranked.find).click();
  await expect(mine.refusal("ALREADY_IN_TOURNAMENT")).toBeVisible();
  await expect(mine.page.locator(".concern")).toContainText(settings.titleAr);

  await start(tournamentId);
  const first = await tableOf(me, all);
  await expect(mine.page).toHaveURL(`/room/${first.roomId}`);
  const opponent = first.seated.find((each) => each !== me) as Friend;
  const theirs = await open(opponent);
  await theirs.page.goto(`/tournament/${tournamentId}`);
  await theirs.link(entry.toTable).click();
  const finalist = await first.play();
  const [winner, loser] = finalist === me ? [mine, theirs] : [theirs, mine];
  await expect(winner.text(entry.through)).toBeVisible();
  await expect(loser.text(entry.out)).toBeVisible();
  await loser.inspect("tournament-result");
  await loser.link(tournamentBar.back).click();
  await expect(winner.page).toHaveURL(`/tournament/${tournamentId}`);
  await expect(winner.page.locator(".match .row").first()).toBeInViewport();
  await expect(winner.page.getByRole("img", { name: bracket.through.ar })).toHaveCount(1);
  await winner.inspect("bracket");

  await (await tableOf(all.find((each) => !first.seated.includes(each)) as Friend, all)).play();
  const final = await tableOf(finalist, all, first.roomId);
  await expect(winner.page).toHaveURL(`/room/${final.roomId}`);
  await loser.link(tournaments.watchFinal).click();
  await expect(loser.page.locator(".felt")).toContainText(finalist.name);
  await expect(loser.hand).toHaveCount(0);
  const champion = await final.play();
  await loser.link(tournamentBar.back).click();
  await expect(loser.page.locator(".paged .row").first()).toContainText(champion.name);
  await loser.inspect("standings");
  await loser.link(tournaments.replayFinal).click();
  await expect(loser.page.locator(".felt")).toBeVisible();

  const best = champion === finalist ? winner : await open(champion);
  await best.page.goto("/wallet");
  await expect(best.page.locator(".balance b")).toHaveText("1,180");
  await best.inspect("wallet-prize");
  await best.link(causes[Cause.TOURNAMENT_RESULT]).click();
  await expect(best.text(entry.champion)).toBeVisible();
  await best.link(profile.title).click();
  await expect(best.page.locator(".row:has(.trophy.place-1)")).toContainText(settings.titleAr);
  await best.inspect("trophies");
});

test("a private tournament is hosted, shared, joined by a link and an invitation, and started", async ({ visit }) => {
  const [me, huda] = [await Friend.guest("سلمى"), await Friend.guest("Huda")];
  await me.befriend(huda);
  const host = await visit("ar", { as: me, viewport: SMALL_PHONE });
  await host.page.goto("/tournaments");
  await host.link(hosting.host).click();
  await host.field(hosting.name).fill("<i>ديوانية</i> الخميس");
  await expect(host.text(hosting.byHandMeans)).toBeVisible();
  await host.inspect("tournament-new");
  await host.button(hosting.host).click();
  await expect(host.page.getByRole("heading", { level: 1 })).toHaveText("<i>ديوانية</i> الخميس");
  await expect(host.button(hosting.startNow)).toBeDisabled();
  await expect(host.text(tournaments.whenStarted)).toBeVisible();
  await host.inspect("tournament-hosting");

  const stranger = await visit("en");
  const link = await host.shared(host.button(tournaments.share));
  await stranger.page.goto(link);
  await stranger.field(account.name).fill("Omar");
  await stranger.button(entry.enter).click();
  await host.page.getByRole("button", { name: /إخراج.*Omar/ }).click();
  await host.page.getByRole("dialog").getByRole("button", { name: lounge.confirmRemoval.ar }).click();
  await expect(stranger.refusal("REMOVED_FROM_TOURNAMENT")).toBeVisible();

  const friend = await visit("en", { as: huda });
  await friend.page.goto("/");
  await host.button(friends.invite).click();
  await expect(friend.page.locator(".call")).toContainText(friend.says(news.tournamentInvitation));
  await friend.link(inbox.open).click();
  await friend.button(entry.enter).click();
  await expect(friend.page.locator(".call")).toHaveCount(0);
  const { tournament } = await huda.tournaments.getTournament({ code: link });
  await entrants(tournament?.tournamentId ?? "", ["Rami", "Nour"]);
  await host.button(hosting.startNow).click();
  for (const { page } of [host, friend]) await expect(page).toHaveURL(/\/room\//);
});

test("a match that was played in one's absence leads from the inbox back to its tournament", async ({ visit }) => {
  const tournamentId = await schedule({ title: "Short cup" });
  const all = await entrants(tournamentId, ["سلمى", "Omar", "هدى", "Rami"]);
  const me = all[0] as Friend;
  await start(tournamentId);
  await (await tableOf(me, all)).play();
  const player = await visit("ar", { as: me, viewport: SMALL_PHONE });
  await player.page.goto("/inbox");
  await player.text(news.tournamentMatch).click();
  await player.link(tournamentBar.back).click();
  await expect(player.page).toHaveURL(`/tournament/${tournamentId}`);
});

test("an entry is reminded to check in, and refunded when the tournament is cancelled", async ({ visit }) => {
  const opensInMs = 15_000;
  const player = await visit("en", { as: await Friend.guest("Omar") });
  await player.page.goto("/");
  const settings = { title: "Night cup", entryFee: 50n, checkInMinutes: 60 };
  const tournamentId = await schedule(settings, BigInt(Date.now() + 3_600_000 + opensInMs));
  await player.page.goto(`/tournament/${tournamentId}`);
  await player.button(entry.enterFor).click();
  await expect(player.text(entry.entered)).toBeVisible();
  await player.link(common.friends).click();
  await expect(player.page.locator(".call")).toContainText(news.tournamentStarting.en);
  await player.inspect("check-in-call");
  await player.link(inbox.open).click();
  await player.button(entry.checkIn).click();
  await expect(player.text(entry.ready)).toBeVisible();
  await staff().tournaments.cancelTournament({ tournamentId, reason });
  await expect(player.text(cancellations[Cancellation.BY_STAFF])).toBeVisible();
  await player.page.locator(COINS).click();
  await expect(player.link(causes[Cause.ENTRY_REFUND])).toBeVisible();
  await expect(player.page.locator(".balance b")).toHaveText("1,000");
});

test("an arena takes a late entrant, scores their match and lets them rest", async ({ visit }) => {
  const tournamentId = await schedule({
    title: "Arena",
    titleAr: "حلبة المساء",
    format: TournamentFormat.ARENA,
    seats: 2,
  });
  const early = await entrants(tournamentId, ["Omar", "هدى", "Rami", "Nour", "Sami"]);
  const present = new AbortController();
  for (const each of early) {
    const watch = async () => {
      for await (const _ of each.tournaments.watchTournament({ tournamentId }, { signal: present.signal }));
    };
    watch().catch(() => undefined);
  }
  await start(tournamentId);
  const me = await Friend.guest("سلمى");
  const player = await visit("ar", { as: me, viewport: SMALL_PHONE });
  await player.page.goto(`/tournament/${tournamentId}`);
  await expect(player.text(tournaments.endsIn)).toBeVisible();
  await player.button(entry.enter).click();
  const table = await tableOf(me, [me, ...early]);
  await expect(player.page).toHaveURL(`/room/${table.roomId}`);
  await player.page.goto(`/tournament/${tournamentId}`);
  await player.button(entry.rest).click();
  await expect(player.text(entry.leaving)).toBeVisible();
  const winner = await table.play();
  await expect(player.text(entry.resting)).toBeVisible();
  await expect(player.page.locator(".paged .row").first()).toContainText(winner.name);
  await expect(player.page.locator(".paged .mine .end")).toHaveText(winner === me ? "1" : "0");
  await player.inspect("arena");
  await player.button(entry.resume).click();
  await expect(player.page).toHaveURL(/\/room\//);
  present.abort();
  await staff().tournaments.cancelTournament({ tournamentId, reason });
});

test("a large bracket and its standings are read a page at a time on a small phone", async ({ visit }) => {
  const tournamentId = await schedule({ title: "Open", titleAr: "البطولة المفتوحة", addedPrize: 100_000n });
  const all = await entrants(
    tournamentId,
    Array.from({ length: CROWD }, (_, number) => `لاعب ${number + 1}`),
  );
  await start(tournamentId);
  const me = all.at(-1) as Friend;
  const player = await visit("ar", { as: me, viewport: SMALL_PHONE });
  const { page } = player;
  await expect
    .poll(async () => (await me.tournaments.getTournament({ tournamentId })).tournament?.tablesPlaying)
    .toBeGreaterThan(CROWD / 5);
  await page.goto(`/tournament/${tournamentId}`);
  await expect(page.locator(".match")).toHaveCount(10);
  await player.inspect("large-bracket");
  await player.button(tournaments.next).click();
  await expect(page.locator(".match").first()).toContainText("الطاولة 11");
  await expect(page.locator(".match").first()).toBeInViewport();
  await page.getByLabel(bracket.final.ar).check();
  await expect(player.text(bracket.notDrawn)).toBeVisible();
  await page.getByLabel(bracket.myPath.ar).check();
  await expect(page.locator(".match .mine")).toHaveText(me.name);

  await page.getByLabel(tournaments.standings.ar).check();
  await expect(page.locator(".paged .row")).toHaveCount(20);
  await page.getByLabel(board.aroundMe.ar).check();
  await expect(page.locator(".paged .mine")).toContainText(me.name);
  await player.inspect("large-standings");
  const other = page.locator(".paged .row:not(.mine)").first();
  const name = await other.locator(".name").innerText();
  await other.click();
  await expect(page.getByRole("dialog").locator(".match")).toContainText(name);
  await staff().tournaments.cancelTournament({ tournamentId, reason });
});
