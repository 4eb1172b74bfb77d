import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { account, codes, deviceWords, linking, recover } from "../src/words/account";
import { home } from "../src/words/lobby";
import { Friend, PASSWORD } from "./friend";
import { mailedLink } from "./mail";
import { DESKTOP, test, type Visitor } from "./visitor";

const NEW_PASSWORD = "كلمة مرور أخرى";

const keptSession = ({ page }: Visitor) =>
  page.evaluate(() => JSON.parse(localStorage.getItem("taheet.session") ?? "null"));
const playerIdOf = async (visitor: Visitor) => (await keptSession(visitor))?.playerId;

async function register(player: Visitor, username: string): Promise<void> {
  await player.field(account.username).fill(username);
  await player.field(account.newPassword).fill(PASSWORD);
  await player.field(account.newPassword).press("Enter");
  await expect(player.button(account.changePassword)).toBeVisible();
}

async function signIn(player: Visitor, username: string, password: string): Promise<void> {
  await player.field(account.username).fill(username);
  await player.field(account.password).fill(password);
  await player.button(account.signIn).click();
}

/** Opens an errand's dialog, gives the password if there is one, and confirms. */
async function errand(player: Visitor, open: Record<"ar" | "en", string>, password?: string): Promise<void> {
  await player.button(open).click();
  const dialog = player.page.getByRole("dialog");
  if (password) await player.field(account.password).fill(password);
  await dialog.locator('[type="submit"]').click();
}

/** Presses a button that leads to the provider, and answers its page as `subject`, or turns back. */
async function atProvider({ page }: Visitor, press: () => Promise<void>, subject?: string): Promise<void> {
  await press();
  if (subject) await page.locator('[name="sub"]').fill(subject);
  await page.getByRole("button", { name: subject ? "Authorize" : "Deny" }).click();
}

test("a forgotten password is reset by mail, and the old device is offered a sign-in", async ({ visit }) => {
  const phone = await visit("ar");
  await phone.rename("سلمى");
  const player = await playerIdOf(phone);
  await phone.link(account.register).click();
  const secret = phone.field(account.newPassword);
  await expect(secret).toHaveAttribute("autocomplete", "new-password");
  await expect(secret).toHaveAttribute("type", "password");
  await secret.fill(PASSWORD);
  await phone.button(account.show).click();
  await expect(secret).toHaveAttribute("type", "text");
  await expect(secret).toHaveValue(PASSWORD);
  await phone.inspect("register");
  await register(phone, "سلمى.أحمد");
  await expect(phone.text(recover.unprotected)).toBeVisible();
  await phone.inspect("settings-registered");

  await phone.button(recover.addEmail).click();
  await phone.field(recover.email).fill("salma");
  await phone.field(account.password).fill(PASSWORD);
  await phone.button(recover.sendLink).click();
  await expect(phone.refusal("EMAIL_INVALID")).toBeVisible();
  await phone.inspect("add-email");
  await phone.field(recover.email).fill("\u200fsalma@example.org ");
  await phone.button(recover.sendLink).click();
  await expect(phone.text(recover.pending)).toBeVisible();

  const laptop = await visit("en", { viewport: DESKTOP });
  await laptop.page.goto(await mailedLink("salma@example.org", "verify"));
  await expect(laptop.text(recover.verified)).toBeVisible();
  await expect(phone.text(recover.inUse)).toBeVisible();
  await laptop.link(account.signIn).click();
  await signIn(laptop, "سلمى.أحمد", "not the password");
  await expect(laptop.refusal("WRONG_CREDENTIALS")).toBeVisible();
  await laptop.link(recover.forgot).click();
  await laptop.field(recover.email).fill("Salma@example.org");
  await laptop.button(recover.sendLink).click();
  await expect(laptop.text(recover.maybeSent)).toBeVisible();
  expect(await keptSession(laptop)).toBeNull();
  const reset = await mailedLink("salma@example.org", "reset");
  await laptop.page.goto(reset);
  await expect(laptop.page.locator('form [autocomplete="username"]')).toHaveValue("سلمى.أحمد");
  await laptop.field(account.newPassword).fill(NEW_PASSWORD);
  await laptop.inspect("reset");
  await laptop.button(recover.setPassword).click();
  await expect(laptop.field(account.name)).toHaveValue("سلمى");

  await expect.poll(() => keptSession(phone)).toBeNull();
  await phone.page.goto("/wallet");
  await phone.page
    .getByRole("main")
    .getByRole("link", { name: phone.says(account.signIn) })
    .click();
  await expect(phone.field(account.username)).toHaveValue("سلمى.أحمد");
  expect(await keptSession(phone)).toBeNull();
  await signIn(phone, "سلمى.احمد", NEW_PASSWORD);
  await expect(phone.page).toHaveURL("/wallet");
  expect(await playerIdOf(phone)).toBe(player);

  await phone.page.goto(reset);
  await expect(phone.refusal("MAIL_LINK_INVALID")).toBeVisible();
  await phone.link(recover.askAgain).click();
  await expect(phone.button(recover.sendLink)).toBeVisible();
  await phone.inspect("forgot");
  await errand(laptop, recover.removeEmail, NEW_PASSWORD);
  await expect(laptop.text(recover.unprotected)).toBeVisible();
});

test("recovery codes are saved and used once, devices are signed out, and the account is deleted", {
  tag: "@long",
}, async ({ visit }) => {
  const phone = await visit("ar");
  await phone.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await phone.page.goto("/register");
  await register(phone, "omar");
  const player = await playerIdOf(phone);
  await errand(phone, codes.title, PASSWORD);
  await expect(phone.page.locator(".recovery-codes li")).toHaveCount(8);
  const shown = await phone.page.locator(".recovery-codes li").allInnerTexts();
  await phone.button(codes.copy).click();
  await expect(phone.text(codes.copied)).toBeVisible();
  expect(await phone.page.evaluate(() => navigator.clipboard.readText())).toContain(shown.join("\n"));
  const download = phone.page.getByRole("dialog").getByRole("button", { name: codes.download.ar });
  const [file] = await Promise.all([phone.page.waitForEvent("download"), download.click()]);
  expect(readFileSync(await file.path(), "utf8")).toContain(shown.join("\n"));
  await phone.inspect("recovery-codes");
  await phone.button(codes.saved).click();
  await expect(phone.text(codes.left)).toContainText("8");

  const other = await visit("ar");
  await other.rename("زائر");
  await other.page
    .getByRole("main")
    .getByRole("link", { name: other.says(account.signIn) })
    .click();
  await expect(other.text(account.signInWarning)).toContainText("زائر");
  await other.inspect("sign-in-guest");
  await other.link(account.keepGuest).click();
  await expect(other.text(account.keepsEverything)).toBeVisible();
  await other.page.goBack();
  await other.link(recover.forgot).click();
  await other.link(recover.useCode).click();
  await expect(other.text(account.signInWarning)).toBeVisible();
  const redeem = async (visitor: Visitor) => {
    await visitor.field(recover.code).fill(` ${shown[0]?.toLowerCase()}`);
    await visitor.field(account.newPassword).fill(NEW_PASSWORD);
    await visitor.button(recover.setPassword).click();
  };
  await other.inspect("use-code");
  await redeem(other);
  await expect(other.text(codes.left)).toContainText("7");
  expect(await playerIdOf(other)).toBe(player);
  await expect.poll(() => keptSession(phone)).toBeNull();
  await phone.page.goto("/account/code");
  await redeem(phone);
  await expect(phone.refusal("RECOVERY_CODE_INVALID")).toBeVisible();

  await other.button(account.changePassword).click();
  await other.field(account.currentPassword).fill(NEW_PASSWORD);
  await other.field(account.newPassword).fill(PASSWORD);
  await other.inspect("change-password");
  await other.button(account.changePassword).click();
  await expect(other.text(account.passwordChanged)).toBeVisible();
  await phone.page.goto("/sign-in");
  await signIn(phone, "OMAR", PASSWORD);
  await expect(phone.button(home.playNow)).toBeVisible();

  await other.link(deviceWords.title).click();
  const devices = other.page.locator(".devices li");
  await expect(devices).toHaveCount(2);
  await expect(devices.first()).toContainText(other.says(deviceWords.current));
  await expect(devices.last()).toContainText("Chrome");
  await other.inspect("devices");
  await devices.last().getByRole("button").click();
  await other.page.getByRole("dialog").locator('[type="submit"]').click();
  await expect(devices).toHaveCount(1);
  await expect.poll(() => keptSession(phone)).toBeNull();
  await errand(other, account.signOutEverywhere);
  await expect(other.text(home.playNowNote)).toBeVisible();

  await other.page.goto("/sign-in?next=/settings");
  await signIn(other, "omar", PASSWORD);
  await errand(other, account.remove, PASSWORD);
  await expect(other.text(home.playNowNote)).toBeVisible();
  await other.page.goto("/sign-in");
  await signIn(other, "omar", PASSWORD);
  await expect(other.refusal("WRONG_CREDENTIALS")).toBeVisible();
});

test("a guest links a provider, comes back through it elsewhere, and needs no password to leave", {
  tag: "@long",
}, async ({ visit }) => {
  const phone = await visit("ar");
  await phone.rename("خالد");
  const player = await playerIdOf(phone);
  await phone.link(account.register).click();
  await atProvider(phone, () => phone.button(linking.continueWith).click());
  await expect(phone.refusal("PROVIDER_CANCELLED")).toBeVisible();
  await phone.page
    .getByRole("main")
    .getByRole("link", { name: phone.says(account.signIn) })
    .click();
  await atProvider(phone, () => phone.button(linking.continueWith).click(), "khalid");
  await expect(phone.text(linking.linked)).toBeVisible();
  expect(await playerIdOf(phone)).toBe(player);
  await phone.page.goto("/settings");
  await errand(phone, linking.unlink);
  await expect(phone.refusal("LAST_WAY_IN")).toBeVisible();
  await phone.page.keyboard.press("Escape");
  await errand(phone, account.signOut);
  await expect(phone.text(home.playNowNote)).toBeVisible();
  await phone.page.goto("/sign-in?next=/settings");
  await atProvider(phone, () => phone.button(linking.continueWith).click(), "khalid");
  await expect(phone.field(account.name)).toHaveValue("خالد");

  const laptop = await visit("en", { viewport: DESKTOP });
  await laptop.rename("Visitor");
  const guest = await playerIdOf(laptop);
  await laptop.page.goto("/sign-in?next=/settings");
  await atProvider(laptop, () => laptop.button(linking.continueWith).click(), "khalid");
  await expect(laptop.text(linking.hasPlayer)).toBeVisible();
  await expect(laptop.text(account.signInWarning)).toContainText("Visitor");
  expect(await playerIdOf(laptop)).toBe(guest);
  await laptop.inspect("provider-has-player");
  await atProvider(laptop, () => laptop.button(linking.switchPlayer).click(), "khalid");
  await expect(laptop.field(account.name)).toHaveValue("خالد");

  await phone.button(account.remove).click();
  await phone.field(account.understood).check();
  await phone.inspect("delete");
  await phone.button(account.remove).click();
  await expect(phone.text(account.removed)).toBeVisible();
  await expect.poll(() => keptSession(laptop)).toBeNull();

  await phone.page.goto("/sign-in?next=/settings");
  await atProvider(phone, () => phone.button(linking.continueWith).click(), "khalid");
  await expect(phone.text(linking.created)).toBeVisible();
  expect(await playerIdOf(phone)).not.toBe(player);
  await phone.link(account.addPassword).click();
  await register(phone, "khalid");
  await errand(phone, linking.unlink, PASSWORD);
  await expect(phone.button(linking.unlink)).toBeHidden();
  await atProvider(phone, () => errand(phone, linking.link, PASSWORD), "khalid");
  await expect(phone.button(linking.unlink)).toBeVisible();
});

test("a sign-in that release 0.1.0 kept in the browser still opens", async ({ visit }) => {
  const self = await Friend.registered("Fahd");
  const later = await visit("en", { as: self });
  await later.page.goto("/account/devices");
  await expect(later.text(deviceWords.current)).toBeVisible();
  expect(await playerIdOf(later)).toBe(self.playerId);
});
