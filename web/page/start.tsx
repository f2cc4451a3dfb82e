import { render } from "preact";
import { App } from "./App";
import { firstDocument } from "./store/session";

const root = document.getElementById("app");
if (root) void firstDocument().then((first) => render(<App first={first} />, root));
