import { Plus, RefreshCw } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { usePages } from "../api/hooks";
import { newId } from "../api/id";
import { lounges } from "../api/services";
import { type Lounge, type LoungeSettings, LoungeState } from "../gen/taheet/matchmaking/v1/lounge_pb";
import { Form, Text } from "../parts/fields";
import { Terms } from "../parts/figures";
import { PagedList } from "../parts/Loaded";
import { Page } from "../parts/Page";
import { owesConsent } from "../player/alerts";
import { lounge as myLounge } from "../player/store";
import { go, useKept } from "../router";
import { home, lounge as words } from "../words/lobby";
import { loungeName, loungeNamed, loungePath } from "./address";
import { enterLounge } from "./enter";
import { SettingsForm } from "./SettingsForm";

export function LoungeTerms({ lounge: { settings, members } }: { lounge: Lounge }) {
  return settings ? (
    <Terms seats={words.seatsTaken({ n: members.length, total: settings.seats })} of={settings} />
  ) : null;
}

function LoungeRow({ lounge, action }: { lounge: Lounge; action: string }) {
  return (
    <a class="row" href={loungePath(lounge)}>
      <span class="lines">
        <span class="player">
          <bdi class="name">{loungeName(lounge)}</bdi>
          {!lounge.settings?.listed && <span class="tag">{words.private()}</span>}
        </span>
        <LoungeTerms lounge={lounge} />
      </span>
      <span class="tag gold">{action}</span>
    </a>
  );
}

function actionAt({ loungeId, state, members, settings }: Lounge): string {
  if (loungeId === myLounge.value?.loungeId) return home.resume();
  if (state !== LoungeState.OPEN) return words.watch();
  return members.length < (settings?.seats ?? 0) ? words.join() : words.full();
}

export function Lounges() {
  const [typed, setTyped] = useKept("code", "");
  const mine = myLounge.value;
  const listed = usePages(async (pageToken) => {
    const page = await lounges.listLounges({ pageToken });
    return [page.lounges, page.nextPageToken];
  });
  const find = async () => {
    const { lounge } = await lounges.getLounge(loungeNamed(typed));
    if (lounge) go(loungePath(lounge));
  };
  return (
    <Page title={words.title()} back="/" shows="lounge">
      {mine && (
        <section class="stack">
          <h2>{words.yours()}</h2>
          <div class="list own">
            <LoungeRow lounge={mine} action={owesConsent(mine) ? words.acceptStake() : home.resume()} />
          </div>
        </section>
      )}
      <a class="button primary" href="/lounges/new">
        <Plus />
        {words.create()}
      </a>
      <div class="panel">
        <Form inline tone="" action={words.join()} onSubmit={find}>
          <Text
            label={words.codeOrLink()}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
            dir="ltr"
            required
            spellcheck={false}
            autocorrect="off"
            autocomplete="off"
            autocapitalize="characters"
            placeholder="ABCD 1234"
          />
        </Form>
      </div>
      <div class="heading">
        <h2>{words.listed()}</h2>
        <button type="button" class="icon" aria-label={words.refresh()} onClick={listed.reload}>
          <RefreshCw />
        </button>
      </div>
      <PagedList from={listed} empty={words.none()}>
        {(lounge) => <LoungeRow lounge={lounge} action={actionAt(lounge)} />}
      </PagedList>
    </Page>
  );
}

export function NewLounge() {
  const loungeId = useMemo(newId, []);
  const open = async (settings: LoungeSettings) => enterLounge(await lounges.createLounge({ loungeId, settings }));
  return (
    <Page title={words.create()} back="/lounges">
      <div class="panel">
        <SettingsForm action={words.create()} onSubmit={open} />
      </div>
    </Page>
  );
}
