import { readFileSync } from "node:fs";
import { expect, type Locator } from "@playwright/test";
import { sharedToken } from "../../e2e/staff";
import { state } from "../../e2e/system";
import { test as base, DESKTOP, PHONE, Visitor, type Words } from "../../e2e/visitor";
import type { Language } from "../../src/language/language";
import { common } from "../../src/words/common";
import { acting } from "../words/frame";
import { players } from "../words/players";

type Answers = [field: Words, answer: string | Words | boolean][];

/** Somebody at the console: in Arabic on a small phone, or in English on a desktop. */
export class Operator extends Visitor {
  private exactly = (words: Words) => ({ name: words[this.language], exact: true });

  control = (words: Words, within: Locator = this.page.locator("main")) =>
    within.getByRole("button", this.exactly(words));
  panel = (words: Words) => this.page.getByRole("region", this.exactly(words));
  row = (text: string) => this.page.locator("tbody tr", { hasText: text });
  tab = (words: Words) => this.control(words, this.page.locator(".tabs")).click();

  get dialog() {
    return this.page.getByRole("dialog");
  }

  get submit() {
    return this.dialog.locator('[type="submit"]');
  }

  async open(section: Words): Promise<void> {
    if (this.language === "ar") await this.control(common.sections).click();
    await this.page.getByRole("navigation").getByRole("link", this.exactly(section)).click();
  }

  async search(text: string): Promise<void> {
    await this.field(players.searchBy).fill(text);
    await this.page.keyboard.press("Enter");
  }

  async fill(answers: Answers): Promise<void> {
    for (const [label, answer] of answers) {
      const field = this.dialog.locator("label", {
        has: this.page.locator("span").getByText(label[this.language], { exact: true }),
      });
      const input = field.locator("input, textarea, select");
      if (typeof answer === "string") await input.fill(answer);
      else if (typeof answer === "boolean") await input.setChecked(answer);
      else await input.selectOption({ label: answer[this.language] });
    }
  }

  /** Presses a change's button, and fills in its dialog. */
  async begin(button: Words, answers: Answers = [], within?: Locator): Promise<void> {
    await this.control(button, within).click();
    await this.fill([[acting.reason, "for a test"], ...answers]);
  }

  async finish(): Promise<void> {
    await this.submit.click();
    await expect(this.dialog.locator("form")).toHaveCount(0);
  }

  async act(button: Words, answers?: Answers, within?: Locator): Promise<void> {
    await this.begin(button, answers, within);
    await this.finish();
  }

  /** The text of the file that `ask` makes the browser save. */
  async saved(ask: () => Promise<void>): Promise<string> {
    const [file] = await Promise.all([this.page.waitForEvent("download"), ask()]);
    return readFileSync(await file.path(), "utf8");
  }

  csv = (within?: Locator) => this.saved(() => this.control({ en: "CSV", ar: "CSV" }, within).click());
}

/** Unless `signedOut`, the console is opened by the link that `taheet admin console` prints. */
export const test = base.extend<{
  operate(language: Language, path?: string, options?: { signedOut: boolean }): Promise<Operator>;
}>({
  operate: async ({ visit }, use) => {
    await use(async (language, path = "/", options = { signedOut: false }) => {
      const { page } = await visit(language, {
        through: state().console_url,
        viewport: language === "ar" ? PHONE : DESKTOP,
      });
      await page.goto(options.signedOut ? path : `${path}#token=${sharedToken()}`);
      return new Operator(page, language);
    });
  },
});
