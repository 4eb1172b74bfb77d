import { expect } from "@playwright/test";
import { Friend } from "../../e2e/friend";
import { Role } from "../../src/gen/taheet/api/v1/api_pb";
import { account, linking } from "../../src/words/account";
import { common } from "../../src/words/common";
import { calls } from "../words/calls";
import { acting, frame, lists, roles } from "../words/frame";
import { penalties } from "../words/moderation";
import { players } from "../words/players";
import { settings } from "../words/service";
import { log, staff, tokens } from "../words/staff";
import { test } from "./operator";

test("a new operator's token opens what their role allows, until it is revoked", async ({ operate }) => {
  const { playerId } = await Friend.guest("Hadi");
  const admin = await operate("en", "/operators");
  await admin.act(calls.AddOperator, [[staff.name, "nour"]]);
  expect(admin.page.url()).not.toContain("token");
  await admin.inspect("operators");
  await admin.row("nour").getByRole("link").click();
  await admin.act(calls.CreateOperatorToken, [[tokens.label, "laptop"]]);
  const token = await admin.dialog.locator("code").innerText();
  await admin.control(tokens.saved, admin.dialog).click();
  await admin.inspect("tokens");

  const nour = await operate("ar", `/players/${playerId}`, { signedOut: true });
  await nour.field(frame.token).fill("not-a-token");
  await nour.control(account.signIn).click();
  await expect(nour.text(frame.rejected)).toBeVisible();
  await nour.inspect("sign-in");
  await nour.field(frame.token).fill(` \u200f"${token}" `);
  await nour.control(account.signIn).click();
  await expect(nour.refusal("ROLE_TOO_LOW")).toBeVisible();
  await expect(nour.page.locator("aside a")).toHaveCount(6);
  await nour.open(settings.title);
  await expect(nour.text(settings.bonusMeans)).toBeVisible();
  await expect(nour.control(settings.change)).toHaveCount(0);

  await admin.page.goBack();
  await admin.act(lists.edit, [[staff.role, roles[Role.SUPPORT]]], admin.row("nour"));
  await nour.page.goBack();
  await nour.control(frame.refresh).click();
  await nour.act(calls.GrantCoins, [
    [common.coins, "5"],
    [acting.reason, "a welcome"],
  ]);
  for (const beyond of [penalties.ban, calls.TakeBackCoins, calls.ErasePlayer, players.takeOff])
    await expect(nour.control(beyond)).toHaveCount(0);

  await admin.open(log.title);
  await admin.field(lists.operator).selectOption("nour");
  await expect(admin.page.locator("tbody tr")).toHaveText([/nour.*Grant coins.*Hadi.*a welcome.*Done/s]);
  await admin.control(log.verify).click();
  await expect(admin.text(log.sound)).toBeVisible();
  await admin.inspect("log");

  await admin.page.goto("/operators/nour");
  await admin.act(calls.RevokeOperatorToken);
  await nour.control(frame.refresh).click();
  await expect(nour.text(frame.rejected)).toBeVisible();
  expect(await nour.page.evaluate(() => JSON.stringify(localStorage))).not.toContain(token);
});

test("an operator signs in at a provider, where a stranger cannot, and is signed out by removal", {
  tag: "@long",
}, async ({ operate }) => {
  const admin = await operate("en", "/operators");
  await admin.act(calls.AddOperator, [
    [staff.name, "reem"],
    [staff.email, "reem@example.com"],
  ]);
  const reem = await operate("en", "/settings", { signedOut: true });
  const visitProviderAs = async (subject: string) => {
    await reem.button(linking.continueWith).click();
    await reem.page.getByPlaceholder("sub").fill(subject);
    await reem.page.getByRole("button", { name: "Authorize" }).click();
  };
  await visitProviderAs("reem@example.com");
  await expect(reem.page.locator(".operator")).toContainText("reem");
  await expect(reem.page).toHaveURL(/\/settings$/);
  await admin.row("reem").getByRole("link").click();
  await expect(admin.row(tokens.signIn.en)).toBeVisible();
  await reem.button(account.signOut).click();
  await visitProviderAs("stranger@example.com");
  await expect(reem.refusal("NOT_AN_OPERATOR")).toBeVisible();
  await admin.control(frame.refresh).click();
  await expect(admin.text(tokens.none)).toBeVisible();

  await reem.link(account.signIn).click();
  await visitProviderAs("reem@example.com");
  await expect(reem.page.locator(".operator")).toContainText("reem");
  await admin.page.goBack();
  await admin.act(lists.remove, [], admin.row("reem"));
  await reem.page.reload();
  await expect(reem.text(frame.rejected)).toBeVisible();
});
