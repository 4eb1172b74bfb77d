import { effect, untracked } from "@preact/signals";
import { render } from "preact";
import { App } from "./App";
import { endedBy, session } from "./api/session";
import { language } from "./language/language";
import { complain } from "./parts/notices";
import { followPlayer } from "./player/feed";
import { fourColours } from "./preferences";
import { followLinks, go } from "./router";
import "./styles/index.css";

effect(() => {
  const page = document.documentElement;
  page.lang = language.value;
  page.dir = language.value === "ar" ? "rtl" : "ltr";
  page.classList.toggle("four-colours", fourColours.value);
});

effect(() => {
  const refusal = endedBy.value;
  if (refusal === undefined) return;
  untracked(() => {
    // Settings is where a player signs in, and it calls nothing that would make a new guest unasked.
    go("/settings");
    session.value = null;
    complain(refusal);
  });
});

followLinks();
followPlayer();
render(<App />, document.getElementById("app") as HTMLElement);
