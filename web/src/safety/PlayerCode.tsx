import { Copy } from "lucide-preact";
import { safety } from "../api/services";
import { Form, Text, VERBATIM } from "../parts/fields";
import { copyText } from "../parts/notices";
import { me } from "../player/store";
import { go } from "../router";
import { playerCode as words } from "../words/conduct";

async function find(field: (name: string) => string): Promise<void> {
  const { player } = await safety.findPlayerByCode({ playerCode: field("code") });
  if (player) go(`/profile/${player.playerId}`);
}

/** The player's own code, and the way from a friend's to their profile. */
export function PlayerCode() {
  const code = me.value?.account?.playerCode;
  if (!code) return null;
  return (
    <section class="panel stack">
      <div class="invitation">
        <span class="lines">
          <small>{words.yours()}</small>
          <b class="code">{code}</b>
        </span>
        <button type="button" class="button" onClick={() => copyText(code, words.copied())}>
          <Copy />
          {words.copy()}
        </button>
      </div>
      <small>{words.purpose()}</small>
      <Form inline tone="" action={words.find()} onSubmit={find}>
        <Text label={words.friends()} name="code" dir="ltr" autocomplete="off" {...VERBATIM} />
      </Form>
    </section>
  );
}
