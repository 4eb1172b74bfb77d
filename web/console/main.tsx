import { effect } from "@preact/signals";
import { render } from "preact";
import "./styles.css";
import { guardDoubleTaps } from "../src/doubleTaps";
import { language } from "../src/language/language";
import { followLinks, forgetVisits } from "../src/router";
import { App } from "./App";
import { credential, takeTokenFromAddress } from "./api/credential";

effect(() => {
  document.documentElement.lang = language.value;
  document.documentElement.dir = language.value === "ar" ? "rtl" : "ltr";
});

takeTokenFromAddress();
addEventListener("hashchange", takeTokenFromAddress);
credential.subscribe(forgetVisits);
guardDoubleTaps();
followLinks();
render(<App />, document.getElementById("app") as HTMLElement);
