import { AccountPanel } from "../account/AccountPanel";
import { InstallPanel } from "../install/Install";
import { chosenLanguage, type Language, language } from "../language/language";
import { Choice, Preference } from "../parts/fields";
import { Page } from "../parts/Page";
import { declineRequests, fourColours, soundOn, talkShown } from "../preferences";
import { account } from "../words/account";

export function Settings() {
  const speak = (chosen: Language) => {
    chosenLanguage.value = chosen;
  };
  return (
    <Page title={account.settings()} back="/">
      <AccountPanel />
      <section class="panel stack">
        <h2>{account.game()}</h2>
        <Choice<Language>
          label={account.language()}
          value={language.value}
          onChange={speak}
          options={[
            ["ar", "العربية"],
            ["en", "English"],
          ]}
        />
        <div>
          <Preference label={account.sound()} setting={soundOn} />
          <Preference label={account.fourColours()} setting={fourColours} />
          <Preference label={account.showTalk()} setting={talkShown} />
          <Preference label={account.declineRequests()} setting={declineRequests} />
        </div>
      </section>
      <InstallPanel />
    </Page>
  );
}
