import { render } from "preact";
import { App } from "./App";
import { firstDocument } from "./store/session";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/results.css";
import "./styles/map.css";
import "./styles/board.css";
import "./styles/dialogs.css";

const root = document.getElementById("app");
if (root) void firstDocument().then((first) => render(<App first={first} />, root));
