// The solver loads first, and is ready by the time that the much larger editor is.

import { lanes } from "./engine/lane";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/results.css";
import "./styles/map.css";
import "./styles/board.css";
import "./styles/dialogs.css";

lanes.reading.warm();
lanes.rule.warm();
void import("./start");
