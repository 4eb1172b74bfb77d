import { Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { type FilterWord, WordKind } from "../../src/gen/taheet/accounts/v1/moderation_pb";
import { Choice, Text } from "../../src/parts/fields";
import { Loaded } from "../../src/parts/Loaded";
import { useFresh } from "../api/refresh";
import { wordFilter } from "../api/services";
import { Act } from "../parts/Act";
import { tagColumn } from "../parts/columns";
import { Check, SearchBox, Select } from "../parts/inputs";
import { Panel } from "../parts/Panel";
import { type Column, Listing, type PageRequest } from "../parts/Table";
import { lists } from "../words/frame";
import { filter, wordKinds } from "../words/moderation";

const KINDS = [WordKind.OFFENSIVE, WordKind.RESERVED, WordKind.ALLOWED];

function SetWord({ known }: { known?: FilterWord }) {
  return (
    <Act
      call={wordFilter.setFilterWord}
      icon={known ? undefined : Plus}
      primary={!known}
      label={known ? lists.edit() : filter.add()}
      subject={known?.word}
      means={filter.writePlainly()}
      send={({ text, reason }) =>
        wordFilter.setFilterWord({
          word: { word: known?.word ?? text("word"), kind: Number(text("kind")), anywhere: Boolean(text("anywhere")) },
          reason,
        })
      }
    >
      {!known && <Text label={filter.word()} name="word" dir="auto" autocomplete="off" required maxLength={40} />}
      <Select
        label={lists.kind()}
        name="kind"
        initial={known?.kind}
        options={KINDS.map((kind) => [kind, wordKinds[kind]()])}
      />
      <Check label={filter.anywhere()} name="anywhere" initial={known?.anywhere} />
    </Act>
  );
}

const COLUMNS: Column<FilterWord>[] = [
  { title: filter.word, value: ({ word }) => word },
  tagColumn(lists.kind, ({ kind }) => [
    wordKinds[kind]?.(),
    kind === WordKind.OFFENSIVE ? "red" : kind === WordKind.ALLOWED ? "green" : "gold",
  ]),
  { title: filter.counts, value: ({ anywhere }) => (anywhere ? filter.anywhere() : filter.alone()) },
  {
    title: lists.actions,
    cell: (known) => (
      <>
        <SetWord known={known} />
        <Act
          danger
          call={wordFilter.removeFilterWord}
          label={lists.remove()}
          subject={known.word}
          send={({ reason }) => wordFilter.removeFilterWord({ word: known.word, reason })}
        />
      </>
    ),
  },
];

function Verdict({ text }: { text: string }) {
  return (
    <Loaded from={useFresh(() => wordFilter.tryFilter({ text }), text)}>
      {({ refusedFor }) => (
        <p class={refusedFor ? "banner red" : "banner green"} role="status">
          {refusedFor
            ? filter.refused({ word: refusedFor.word, kind: wordKinds[refusedFor.kind]?.() })
            : filter.passes()}
        </p>
      )}
    </Loaded>
  );
}

export function WordFilter() {
  const [tried, setTried] = useState("");
  const [sought, setSought] = useState("");
  const [kind, setKind] = useState(WordKind.UNSPECIFIED);
  // The server gives the list whole.
  const load = async ({ pageToken, pageSize }: PageRequest) => {
    const all = (await wordFilter.listFilterWords({})).words;
    const found = all.filter(
      (each) => (!kind || each.kind === kind) && each.word.toLowerCase().includes(sought.toLowerCase()),
    );
    const end = Number(pageToken) + pageSize;
    return { words: found.slice(Number(pageToken), end), nextPageToken: end < found.length ? String(end) : "" };
  };
  return (
    <>
      <Panel title={filter.tryTitle()}>
        <SearchBox label={filter.tryLabel()} action={filter.tryTitle()} onSearch={setTried} />
        {tried && <Verdict text={tried} />}
      </Panel>
      <Listing
        name="words"
        title={filter.words()}
        filter={[kind, sought]}
        load={load}
        rows={({ words }) => words}
        columns={COLUMNS}
        empty={filter.none()}
        acts={() => <SetWord />}
      >
        <div class="filters">
          <Choice<WordKind>
            bare
            label={lists.kind()}
            value={kind}
            onChange={setKind}
            options={[WordKind.UNSPECIFIED, ...KINDS].map((each) => [each, wordKinds[each]()])}
          />
          <SearchBox label={filter.find()} action={filter.find()} onSearch={setSought} />
        </div>
      </Listing>
    </>
  );
}
