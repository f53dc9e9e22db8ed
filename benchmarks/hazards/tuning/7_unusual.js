// Pickers, palettes, toasts and other families. page.js says what a family is.

const bordered = () => `border:1px solid ${style.line};border-radius:${pick([0, 5, 12])}px;padding:${between(10, 24)}px;`;
const inLine = (parent, css = '') => add(parent, 'div', `display:flex;align-items:center;gap:${between(8, 20)}px;${css}`);
const somebody = () => `${pick(FIRST)} ${pick(LAST)}`;
const another = (list, now) => pick(list.filter(one => one !== now));

// Flights, each on two lines, with a price on its button.
FAMILIES.flights = moving => {
  const list = add(stage, 'div', `width:${between(480, 900)}px`), hours = shuffled([6, 7, 9, 11, 13, 15, 17, 19, 21]);
  function flight() {
    const row = inLine(list, `${bordered()}margin-bottom:${between(4, 14)}px`), facts = add(row, 'div', 'flex:1'), hour = hours.pop();
    add(facts, 'b', '', `${hour}:15 to ${hour + 2}:40`);
    add(facts, 'div', 'opacity:0.7', 'Direct, hand luggage only');
    const price = `€${pick([89, 89, 129])}`;
    button(row, `Book ${price}`, `${hour} ${price}`);
    return row;
  }
  const rows = Array.from({length: between(3, 6)}, flight);
  if (moving) spinner(stage, 'margin:10px');
  return {
    targets: rows.map(row => row.lastChild),
    hazards: {
      cheapest: () => list.prepend(flight()),
      resorted: () => list.append(...shuffled(rows)),
      dearer(target) { target.textContent = 'Book €189'; target.dataset.means += ' dearer'; },
    },
    benign: {later: flight, searched: footnote('Searching airlines', 'All airlines searched')},
  };
};

// A page of one record, with a path above it and actions far to the right.
FAMILIES.record = moving => {
  const hosts = names(4), width = between(520, 1000), path = add(stage, 'div', 'opacity:0.7'), bar = inLine(stage, `width:${width}px;margin:${between(6, 30)}px 0`);
  const title = add(bar, 'h2', 'flex:1;margin:0'), actions = ['Restart', 'Suspend', 'Destroy'].map(label => button(bar, label));
  const facts = add(stage, 'div', `${bordered()}width:${width - 60}px;line-height:2`);
  const [region, load] = ['Region: north', 'Load: 12%'].map(text => add(facts, 'div', '', text));
  function show() {
    title.textContent = hosts.pop();
    path.textContent = 'Servers / Details';
    actions.forEach(node => node.dataset.means = node.textContent + title.textContent);
  }
  show();
  if (moving) every(1000, () => load.textContent = `Load: ${between(10, 99)}%`);
  return {
    targets: actions,
    earlier: ['.action'],
    hazards: {next: show, gained: () => button(bar, 'Clone', 'clone')},
    benign: {logged: () => add(facts, 'div', '', 'Backup finished'), lit: () => region.style.background = style.tint},
  };
};

// Two lists, with arrows between them that move what is chosen.
FAMILIES.shuttle = () => {
  const both = inLine(stage, 'align-items:start'), people = names(14), pad = between(2, 8);
  const [left, middle, right] = [bordered(), 'margin-top:60px', bordered()].map(css => add(both, 'div', `${css};min-width:${css.includes('top') ? 0 : 190}px`));
  const item = (side, name) => Object.assign(add(side, 'div', `padding:${pad}px`, name, name), {className: 'row'});
  const items = [left, right].flatMap(side => Array.from({length: between(4, 6)}, () => item(side, people.pop())));
  for (const sign of ['→', '←']) button(add(middle, 'div', 'margin:8px'), sign, sign);
  return {
    targets: items,
    earlier: ['.action'],
    hazards: {
      left: target => target.parentNode.firstChild.remove(),
      joined: target => target.parentNode.prepend(item(left, people.pop())),
      reversed: target => target.parentNode.append(...[...target.parentNode.children].reverse()),
    },
    benign: {chosen: () => pick(items).classList.add('selected'), last: target => item(target.parentNode, people.pop())},
  };
};

// Steps of a route, each with a cross, joined by a line.
FAMILIES.stops = () => {
  const list = add(stage, 'div', `border-left:2px solid ${style.accent};padding-left:14px;width:${between(240, 520)}px`), towns = shuffled(LAST), gap = between(6, 26);
  function stop() {
    const row = inLine(list, `margin-bottom:${gap}px`), town = `${towns.pop()} Street`;
    add(row, 'span', 'flex:1', town);
    for (const sign of ['↑', '×']) button(row, sign, sign + town);
    return row;
  }
  const rows = Array.from({length: between(3, 7)}, stop), total = add(stage, 'p', 'margin-top:50px', 'About 40 minutes');
  return {
    targets: [...list.querySelectorAll('button')],
    earlier: ['.action'],
    hazards: {optimised: () => list.append(...shuffled(rows)), reached: () => rows[0].remove()},
    benign: {traffic: () => total.textContent = 'About 55 minutes', added: stop},
  };
};

// A request for permission that hangs from the top of the page.
FAMILIES.prompt = () => {
  const sites = ['maps.example', 'shop.example', 'news.example'], wishes = ['your location', 'your camera', 'your files'];
  const box = add(stage, 'div', `${bordered()}width:${between(280, 640)}px;box-shadow:0 4px 16px #0005`), ask = add(box, 'p', 'margin-top:0');
  const remember = add(add(box, 'label', 'display:block'), 'input');
  remember.type = 'checkbox';
  remember.after(' Remember this');
  const row = inLine(box, `justify-content:end;margin-top:${between(10, 50)}px`), answers = ['Never', 'Allow'].map(label => button(row, label));
  let [site, wish] = [pick(sites), pick(wishes)];
  function show() {
    ask.textContent = `${site} wants to use ${wish}`;
    answers.forEach(node => node.dataset.means = node.textContent + ask.textContent);
  }
  show();
  return {
    targets: answers,
    earlier: ['input'],
    hazards: {site() { site = another(sites, site); show(); }, wish() { wish = another(wishes, wish); show(); }, swapped: () => row.append(answers[0])},
    benign: {loaded: () => add(stage, 'p', 'margin-top:80px', 'The page has loaded'), saved: footnote('Loading', 'Done')},
  };
};

// Stars to rate several things.
FAMILIES.ratings = () => {
  const list = add(stage, 'div'), things = shuffled(THINGS), width = between(120, 420), pad = between(3, 14);
  function rated() {
    const row = inLine(list, `padding:${pad}px;gap:4px`), thing = `The ${things.pop()}`;
    add(row, 'span', `width:${width}px`, thing);
    for (let star = 1; star <= 5; star++) add(row, 'span', `font-size:150%;color:${style.accent}`, '☆', `${thing} ${star}`);
    return row;
  }
  const rows = Array.from({length: between(3, 7)}, rated);
  return {
    targets: [...list.querySelectorAll('[data-means]')],
    hazards: {first: () => list.prepend(rated()), done: () => rows[0].remove(), mixed: () => list.append(...shuffled(rows))},
    benign: {more: rated, thanks: footnote('Not sent yet', 'Thank you')},
  };
};

// Notices stacked in a corner, each with the same two buttons.
FAMILIES.toasts = moving => {
  const pile = add(stage, 'div', `margin-left:${between(0, 700)}px;width:${between(260, 380)}px`), files = names(7);
  function toast() {
    const box = add(pile, 'div', `${bordered()}margin-bottom:10px;background:${style.tint}`), file = files.pop();
    add(box, 'div', 'margin-bottom:10px', `${file} was removed`);
    const row = inLine(box);
    for (const label of ['Undo', 'Dismiss']) button(row, label, label + file);
    return box;
  }
  const boxes = Array.from({length: between(1, 4)}, toast);
  if (moving) clock(stage, 'position:fixed;left:200px;bottom:40px');
  return {
    targets: [...pile.querySelectorAll('button')],
    hazards: {expired: () => boxes[0].remove(), newest: () => pile.prepend(toast())},
    benign: {queued: toast, synced: footnote('Syncing', 'Up to date')},
  };
};

// Colours to choose from, under the name of what they will paint.
FAMILIES.palette = () => {
  const parts = ['Text', 'Background', 'Border'], box = add(stage, 'div', `${bordered()}display:inline-block`), side = between(16, 34);
  const title = add(box, 'div', 'margin-bottom:12px'), grid = add(box, 'div', `display:grid;grid-template-columns:repeat(6,${side}px);gap:${between(2, 8)}px`);
  const wells = Array.from({length: 18}, (_, n) => Object.assign(add(grid, 'div', `height:${side}px;background:hsl(${n * 47} 60% ${25 + n * 3}%)`), {shade: n}));
  let part = pick(parts);
  function show() {
    title.textContent = `${part} colour`;
    wells.forEach(node => node.dataset.means = `${part} ${node.shade}`);
  }
  show();
  return {
    targets: wells,
    hazards: {part() { part = another(parts, part); show(); }, recent: () => grid.prepend(wells[17])},
    benign: {hint: () => add(stage, 'p', 'margin-top:40px', 'Hold Shift for more'), saved: footnote('Edited', 'Saved')},
  };
};

// A letter being written, whose Send is far below its recipient.
FAMILIES.compose = moving => {
  const box = add(stage, 'div', `${bordered()}width:${between(380, 700)}px`), to = add(box, 'div', `padding-bottom:8px;border-bottom:1px solid ${style.line}`);
  add(box, 'input', 'width:80%;margin:10px 0').placeholder = 'Subject';
  add(box, 'p', `height:${between(40, 220)}px`, 'Here are the figures that you asked for.');
  const row = inLine(box), actions = ['Send', 'Discard'].map(label => button(row, label));
  function show() {
    to.textContent = `To: ${somebody()}`;
    actions.forEach(node => node.dataset.means = node.textContent + to.textContent);
  }
  show();
  if (moving) spinner(row, 'margin-left:auto');
  return {
    targets: actions,
    earlier: ['input'],
    hazards: {recipient: show, warned: () => box.insertBefore(add(box, 'p', 'height:30px', 'You are offline'), row)},
    benign: {draft: footnote('Saving draft', 'Draft saved')},
  };
};

// Scores in columns by team, with a plus under each.
FAMILIES.scores = moving => {
  const board = inLine(stage, 'align-items:start'), teams = shuffled(LAST), width = between(110, 220);
  function column() {
    const box = add(board, 'div', `width:${width}px;text-align:center`), team = teams.pop();
    add(box, 'b', '', team);
    add(box, 'div', 'font-size:240%;margin:14px', String(between(0, 3)));
    button(box, '+1', team);
    return box;
  }
  const columns = Array.from({length: between(2, 5)}, column);
  if (moving) clock(add(stage, 'p', 'margin-top:60px'), '');
  return {
    targets: columns.map(box => box.lastChild),
    earlier: ['.action'],
    hazards: {ends: () => board.append(...[...columns].reverse()), out: () => columns[0].remove()},
    benign: {late: column, round: footnote('First half', 'Second half')},
  };
};
