// Every page loads this. What a page does is written in its markup, as data- attributes.
import "./commands.js";
import "./pads.js";
import "./poll.js";
import "./sound.js";
import { connect } from "./live.js";

if (document.body.dataset.feed) connect(document.body.dataset.feed);
