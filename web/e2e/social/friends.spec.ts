import { expect } from "@playwright/test";
import { newId } from "../../src/api/id";
import { ReportOutcome } from "../../src/gen/taheet/accounts/v1/moderation_pb";
import { ReportKind } from "../../src/gen/taheet/accounts/v1/safety_pb";
import { Activity } from "../../src/gen/taheet/social/v1/friends_pb";
import { common } from "../../src/words/common";
import { activities, friends } from "../../src/words/friends";
import { inbox, news } from "../../src/words/inbox";
import { lounge, rematch } from "../../src/words/lobby";
import { board, profile } from "../../src/words/records";
import { Friend, playLounge } from "../friend";
import { staff } from "../staff";
import { SMALL_PHONE, test, type Visitor } from "../visitor";

const rowOf = ({ page }: Visitor, name: string) => page.locator("li", { hasText: name }).last();
const press = (player: Visitor, name: string, words: { en: string; ar: string }) =>
  rowOf(player, name)
    .getByRole("button", { name: player.says(words) })
    .click();

test("requests are sent by a code as it is typed, withdrawn, declined and accepted", async ({ visit }) => {
  const me = await Friend.guest("سلمى");
  const [huda, omar, long] = [
    await Friend.guest("هدى"),
    await Friend.guest("Omar"),
    await Friend.guest("عبد الرحمن بن عبد الله"),
  ];
  const player = await visit("ar", { as: me, viewport: SMALL_PHONE });
  const { page } = player;
  await page.goto("/friends");
  await player.inspect("friends-none");
  await player.button(friends.addSome).click();
  const send = async (typed: string) => {
    await player.field(friends.codeOrLink).fill(typed);
    await page.keyboard.press("Enter");
  };
  await send(await me.code());
  await expect(player.refusal("OWN_FRIEND_CODE")).toBeVisible();
  const arabicDigits = (text: string) => text.replace(/\d/g, (digit) => "٠١٢٣٤٥٦٧٨٩".charAt(Number(digit)));
  await send(`\u200f ${arabicDigits((await huda.code()).toLowerCase())} `);
  await expect(rowOf(player, "هدى")).toContainText(friends.waiting.ar);
  expect((await huda.friends.listFriends({})).received).toHaveLength(1);
  await player.inspect("friends-add");
  await press(player, "هدى", friends.withdraw);
  await expect(player.text(friends.sent)).toBeHidden();
  expect((await huda.friends.listFriends({})).received).toEqual([]);

  await page.getByLabel(friends.list.ar).check();
  for (const each of [omar, long]) await each.friends.sendFriendRequest({ playerId: me.playerId });
  await expect(page.locator("nav .tally")).toHaveText("2");
  await expect(rowOf(player, long.name)).toBeVisible();
  await player.inspect("friends-requests");
  await press(player, "Omar", inbox.decline);
  await expect(page.locator("main")).not.toContainText("Omar");
  await press(player, long.name, inbox.accept);
  await expect(page.locator(".friends .row")).toHaveText([new RegExp(long.name)]);
  await expect(page.locator(".tally")).toHaveCount(0);

  await page.locator(".friends .person").click();
  await player.inspect("friend-actions");
  await player.button(friends.remove).click();
  await player.button(friends.remove).click();
  await expect(player.text(friends.none)).toBeVisible();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  expect((await long.friends.listFriends({})).friends).toEqual([]);
});

test("a friend's presence is live, can be hidden, and leads to their match with no hand shown", async ({ visit }) => {
  const [me, huda, omar] = [await Friend.guest("سلمى"), await Friend.guest("Huda"), await Friend.guest("Omar")];
  await me.befriend(huda);
  const player = await visit("ar", { as: me, viewport: SMALL_PHONE });
  await player.page.goto("/friends");
  const shown = (activity: Activity) => expect(player.page.locator(".whereabouts")).toHaveText(activities[activity].ar);
  await shown(Activity.UNSPECIFIED);
  const other = await visit("en", { as: huda });
  await other.page.goto("/settings");
  await shown(Activity.ONLINE);
  await other.field(friends.hide).check();
  await shown(Activity.UNSPECIFIED);
  await other.field(friends.hide).uncheck();
  const opened = await huda.open({ spectatorsAllowed: true });
  await shown(Activity.IN_LOUNGE);
  await omar.join(opened);
  const roomId = await huda.start(opened);
  await omar.opens(roomId);
  await shown(Activity.PLAYING);
  await player.button(lounge.watch).click();
  await expect(player.page).toHaveURL(`/room/${roomId}`);
  await expect(player.page.locator(".felt")).toContainText("Huda");
  await expect(player.hand).toHaveCount(0);

  await player.page.goBack();
  await other.page.close();
  await shown(Activity.UNSPECIFIED);
});

test("those just played with are added from the result and the list, and the board has the record", async ({
  visit,
}) => {
  const [me, huda, omar] = [await Friend.guest("سلمى"), await Friend.guest("هدى"), await Friend.guest("Omar")];
  const { result } = await playLounge(me, [huda, omar], { stages: 1 });
  const player = await visit("ar", { as: me, viewport: SMALL_PHONE });
  const { page } = player;
  await page.goto(`/room/${result.roomId}`);
  await expect(player.button(friends.add)).toBeVisible();
  await player.inspect("result-add-friend");
  await player.button(friends.add).click();
  await press(player, "هدى", friends.add);
  await expect(rowOf(player, "هدى")).toContainText(friends.waiting.ar);
  await player.inspect("result-people");
  await huda.friends.acceptFriendRequest({ playerId: me.playerId });
  await expect(rowOf(player, "هدى")).toContainText(friends.isFriend.ar);

  await page.goto("/friends/add");
  await press(player, "Omar", friends.add);
  await expect(rowOf(player, "Omar")).toContainText(friends.waiting.ar);
  await player.link(board.title).click();
  await player.link(board.amongFriends).click();
  const placeOf = ({ playerId }: Friend) =>
    result.standings.find(({ seat }) => result.seats[seat]?.playerId === playerId)?.place ?? 0;
  const record = placeOf(me) < placeOf(huda) ? "فوز 1 · خسارة 0" : "فوز 0 · خسارة 1";
  await expect(async () => {
    await page.reload();
    await expect(rowOf(player, "هدى")).toContainText(record, { timeout: 5000 });
  }).toPass();
  await player.inspect("friends-board");
  await rowOf(player, "هدى").getByRole("link").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(profile.title.ar);
  await expect(page.locator("main")).toContainText(record);
  await player.inspect("friend-profile");
});

test("a duel is declined and then accepted, and a Lounge invites from its own list", async ({ visit }) => {
  const [me, huda, omar] = [await Friend.guest("سلمى"), await Friend.guest("هدى"), await Friend.guest("Omar")];
  await me.befriend(huda);
  await me.befriend(omar);
  const [host, guest] = [await visit("en", { as: me }), await visit("ar", { as: huda, viewport: SMALL_PHONE })];
  await guest.page.goto("/");
  await host.page.goto("/friends");
  await rowOf(host, "هدى").locator(".person").click();
  await host.button(friends.duel).click();
  await host.inspect("duel");
  await host.button(friends.challenge).click();
  await expect(guest.page.locator(".call")).toContainText(guest.says(news.duel));
  await guest.inspect("challenge");
  await guest.button(rematch.decline).click();
  await expect(guest.page.locator(".call")).toHaveCount(0);
  await expect(host.page.locator(".toast")).toContainText(host.says(news.declined));

  await expect(host.page.locator("h1 bdi")).toHaveCSS("direction", "ltr");
  await host.inspect("lounge-invite");
  await press(host, "هدى", friends.invite);
  await expect(rowOf(host, "هدى").getByRole("button")).toHaveAccessibleName(host.says(friends.invited));
  await guest.link(inbox.unread).click();
  await expect(guest.page.locator(".entry .answers")).toHaveCount(1);
  await guest.button(inbox.accept).click();
  await expect(host.page.locator(".members")).toContainText("هدى");
  await expect(host.text(friends.list)).toBeHidden();
});

test("a one-tap invitation that is refused says why in the Lounge that it opened", async ({ visit }) => {
  const [me, huda] = [await Friend.guest("سلمى"), await Friend.guest("هدى")];
  await me.befriend(huda);
  const player = await visit("ar", { as: me, viewport: SMALL_PHONE });
  const { page } = player;
  await page.routeWebSocket("**/socket", (socket) => {
    const server = socket.connectToServer();
    socket.onMessage(async (frame) => {
      if (frame.includes("/InviteFriend")) await huda.friends.removeFriend({ playerId: me.playerId });
      server.send(frame);
    });
  });
  await page.goto("/friends");
  await rowOf(player, "هدى").locator(".person").click();
  await player.button(friends.inviteToLounge).click();
  await expect(page).toHaveURL(/\/lounge\//);
  await expect(player.refusal("NOT_FRIENDS")).toBeVisible();
});

test("an invitation that is sent again after it was declined alerts its receiver again", async ({ visit }) => {
  const [me, omar] = [await Friend.guest("سلمى"), await Friend.guest("Omar")];
  await me.befriend(omar);
  await omar.open();
  const invite = () => omar.friends.inviteFriend({ playerId: me.playerId });
  const player = await visit("ar", { as: me, viewport: SMALL_PHONE });
  const { page } = player;
  await page.goto("/friends");
  await expect(page.locator(".whereabouts")).toBeVisible();
  await invite();
  await player.button(rematch.decline).click();
  const invitations = async () => (await me.inbox.listNotifications({})).notifications.filter((each) => each.lounge);
  await expect.poll(invitations).toEqual([]);
  await player.putOutOfSight();
  await expect(page).not.toHaveTitle(player.says(news.invitation));
  // The server takes it once the first is a minute old.
  await expect(invite).toPass({ intervals: [5000], timeout: 120_000 });
  await expect(page).toHaveTitle(player.says(news.invitation));
});

test("what is read on one device is read on the other, and a name stays text", async ({ visit }) => {
  const [me, other] = [await Friend.guest("سلمى"), await Friend.guest("<b>Omar</b>")];
  const [phone, desk] = [await visit("ar", { as: me, viewport: SMALL_PHONE }), await visit("en", { as: me })];
  for (const { page } of [phone, desk]) await page.goto("/");
  await me.safety.report({ kind: ReportKind.NAME, playerId: other.playerId });
  const [reason, announcementId] = ["A test", newId()];
  await staff().moderation.resolveReports({ playerId: other.playerId, outcome: ReportOutcome.DISMISSED, reason });
  await other.friends.sendFriendRequest({ playerId: me.playerId });
  const endsAtMs = BigInt(Date.now() + 600_000);
  const announcement = { announcementId, arabic: "بطولة الجمعة في الثامنة", english: "Friday's cup is at 8", endsAtMs };
  await staff().bulletin.putAnnouncement({ announcement, reason });
  try {
    for (const { page } of [phone, desk]) await expect(page.locator('[href="/inbox"] .tally')).toHaveText("3");
    await expect(desk.page.getByText(announcement.english)).toBeVisible();
    await phone.inspect("home-unread");
    await phone.link(inbox.unread).click();
    await expect(phone.page.locator(".entry .tag")).toHaveCount(3);
    await expect(phone.text(news.reportClosed)).toBeVisible();
    await expect(phone.text(news.friendRequest)).toContainText(other.name);
    await phone.inspect("inbox");
    await expect(desk.page.locator('[href="/inbox"] .tally')).toHaveCount(0);
    await expect(desk.page.getByText(announcement.english)).toBeHidden();
    await desk.link(inbox.title).click();
    await expect(desk.page.locator(".entry")).toHaveCount(3);
    await expect(desk.page.locator(".entry .tag")).toHaveCount(0);
    await desk.link(common.back).click();
    await expect(desk.page).toHaveURL("/");
  } finally {
    await staff().bulletin.removeAnnouncement({ announcementId, reason });
  }
});
