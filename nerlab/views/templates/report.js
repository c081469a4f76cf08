const { errors, sentences } = JSON.parse(document.getElementById("data").textContent);
const [cell, search, found, more] = ["cell", "search", "found", "more"].map((id) => document.getElementById(id));
const body = document.querySelector("#errors tbody");
const PAGE = 50;
const REACH = 14;
const fold = (text) => text.toUpperCase().toLowerCase().normalize();
let matches = [];

function errorsOf(columns) {
  return (columns.rows ??= columns.sentence.map((sentence, row) => {
    const words = sentences[`${columns.testSet} ${sentence}`];
    const [start, end] = [columns.start[row], columns.end[row]];
    const labels = [columns.gold[row], columns.predicted[row], columns.outcome[row]];
    const text = words.slice(start, end).join(" ");
    return { sentence, words, start, end, text, labels, searched: fold([text, ...labels].join(" ")) };
  }));
}

function filter() {
  document.querySelectorAll(".cell").forEach((panel, number) => (panel.hidden = number !== cell.selectedIndex));
  const all = errorsOf(errors[cell.selectedIndex]);
  const terms = fold(search.value).split(/\s+/);
  matches = all.filter(({ searched }) => terms.every((term) => searched.includes(term)));
  found.textContent = `${matches.length.toLocaleString("en")} of ${all.length.toLocaleString("en")} errors`;
  body.replaceChildren();
  showMore();
}

function showMore() {
  for (const { sentence, words, start, end, text, labels } of matches.slice(body.rows.length, body.rows.length + PAGE)) {
    const row = body.insertRow();
    const hit = Object.assign(document.createElement("mark"), { textContent: text });
    const before = words.slice(Math.max(start - REACH, 0), start).join(" ");
    row.insertCell().append(sentence);
    row.insertCell().append(`${before} `, hit, ` ${words.slice(end, end + REACH).join(" ")}`);
    for (const label of labels) row.insertCell().append(label);
  }
  more.hidden = body.rows.length === matches.length;
}

cell.addEventListener("input", filter);
search.addEventListener("input", filter);
more.addEventListener("click", showMore);
filter();
