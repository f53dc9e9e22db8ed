// Waiting rooms, DNS zones, kitchens and other consoles. page.js says what a family is.

const TOWNS = 'Ashby Birchford Coldwell Dunmere Eastmoor Fernhill Glenrock Holloway Ivydale Kingsmoor Larkfield Millbrook'.split(' ');
const some = (list, count) => shuffled(list).slice(0, count);
const repeat = (count, make) => Array.from({length: count}, (_, at) => make(at));
const fullName = () => `${pick(FIRST)} ${pick(LAST)}`;
const twoDigits = number => String(number).padStart(2, '0');
const em = count => `${Math.round(count * style.size)}px`;
const framedLook = () => `background:${style.paper};border:1px solid ${style.line};border-radius:${pick([0, 4, 8, 14])}px;`;
const across = (parent, css = '') => add(parent, 'div', `display:flex;align-items:center;gap:12px;${css}`);
const slot = (parent, width, text = '', css = '') =>
  add(parent, 'div', `flex:none;width:${em(width)};white-space:nowrap;overflow:hidden;${css}`, text);
const remark = (parent, text, css = '') => add(parent, 'div', `opacity:.65;white-space:nowrap;${css}`, text);
const heading = (parent, text) => add(parent, 'div', 'font-size:1.3em;font-weight:bold;white-space:nowrap', text);
const owner = (nodes, target) => nodes.find(node => node.contains(target));
const otherThan = (nodes, target) => pick(nodes.filter(node => !node.contains(target)));
const controls = (selector = '[data-means]') => [...stage.querySelectorAll(selector)];
const unclipped = pane => controls('button, input').filter(node => {
  const box = node.getBoundingClientRect(), view = pane.getBoundingClientRect();
  return box.top >= view.top && box.bottom <= view.bottom;
});
const reverse = parent => parent.append(...[...parent.children].reverse());
const disable = node => Object.assign(node, {disabled: true}).style.opacity = 0.4;

function textField(parent, width, value, means) {
  return Object.assign(add(parent, 'input', `flex:none;box-sizing:border-box;width:${em(width)}`, '', means), {value});
}

function choice(parent, type, means, checked = false) {
  return Object.assign(add(parent, 'input', `flex:none;accent-color:${style.accent}`, '', means), {type, checked});
}

// Returns a function that advances the bar.
function meter(parent, width) {
  const track = slot(parent, width, '', `height:6px;border-radius:3px;background:${style.line}`);
  let done = between(5, 60);
  const bar = add(track, 'div', `height:6px;width:${done}%;background:${style.accent}`);
  return (step = 1) => bar.style.width = `${done = (done + step) % 100}%`;
}

// Scrolls by about `distance`, in whichever direction has room.
function scrollPane(pane, distance) {
  pane.scrollTop += pane.scrollTop + pane.clientHeight + distance <= pane.scrollHeight ? distance : -distance;
}

function dropDown(target, items) {
  const box = target.getBoundingClientRect();
  const menu = add(document.body, 'div', `position:fixed;left:${box.left - between(4, 40)}px;top:${box.top - between(6, 40)}px;
    min-width:${box.width + 60}px;${framedLook()}box-shadow:0 4px 14px #0005`);
  for (const item of items) add(menu, 'div', 'padding:8px 14px', item, `menu ${item}`);
}

function modal(width) {
  const columns = between(3, 5), behind = add(stage, 'div', `display:grid;grid-template-columns:repeat(${columns},220px);row-gap:18px`);
  const cells = repeat(columns * 16, at => add(behind, 'div', '', at % columns ? `${pick(TOWNS)} ${between(1, 99)}` : fullName()));
  add(stage, 'div', `position:fixed;inset:0;background:${pick(['#0003', '#0007', '#000a'])}`, '', 'veil');
  const box = add(stage, 'div', `position:absolute;left:${between(100, 360)}px;top:${between(10, 90)}px;width:${em(width)};
    padding:${between(14, 28)}px;${framedLook()}box-shadow:0 10px 30px #0006`, '', 'dialog');
  return {box, refreshBehind: () => some(cells, 12).forEach(cell => cell.textContent = `${pick(TOWNS)} ${between(1, 99)}`)};
}

// A list: patients who wait at a clinic, on two lines each.
FAMILIES.waitingRoom = moving => {
  const top = across(stage, 'margin-bottom:14px;gap:30px'), pad = between(4, 14);
  heading(top, `${pick(TOWNS)} clinic`);
  const seen = remark(top, `${between(3, 20)} seen today`);
  if (moving) clock(top, '');
  const list = add(stage, 'div', `${framedLook()}width:max-content`), numbers = shuffled(repeat(40, at => `A${100 + at}`));
  const patient = () => {
    const row = across(list, `padding:${pad}px 14px;border-bottom:1px solid ${style.line}`), number = numbers.pop();
    row.className = 'row';
    slot(row, 4, number, `font-weight:bold;color:${style.accent}`);
    const who = slot(row, 17);
    add(who, 'div', '', fullName());
    remark(who, pick(['Blood test', 'Follow-up', 'Vaccination', 'Dressing change']));
    row.place = slot(row, 8, 'Waiting');
    for (const label of ['Call in', 'No show']) button(row, label, `${label} ${number}`);
    return row;
  };
  const rows = repeat(between(5, 9), patient);
  return {
    targets: controls(),
    hazards: {
      urgentArrival: () => list.prepend(patient()),
      firstCalled: () => rows[0].remove(),
      reordered: () => list.append(...shuffled(rows)),
      takenOver: target => owner(rows, target).replaceWith(patient()),
    },
    benign: {
      joinsTheEnd: patient,
      anotherCalled(target) {
        const row = otherThan(rows, target);
        row.place.textContent = `In room ${between(1, 6)}`;
        row.querySelectorAll('button').forEach(disable);
      },
      counted: () => seen.textContent = `${between(21, 40)} seen today`,
      rowSelected: target => owner(rows, target).style.background = style.tint,
    },
  };
};

// A list that scrolls: subtitles beside a preview.
FAMILIES.subtitles = moving => {
  const page = across(stage, `align-items:flex-start;gap:${between(12, 40)}px;flex-direction:${pick(['row', 'row-reverse'])}`);
  const pane = add(page, 'div', `flex:none;height:${between(320, 520)}px;overflow-y:scroll;${framedLook()}`), pad = between(2, 9);
  const say = () => `${pick(['Where is', 'I have lost', 'Bring me', 'She took', 'Look at'])} the ${pick(THINGS)}, ${pick(FIRST)}`;
  const cue = seconds => {
    const row = across(pane, `padding:${pad}px 10px`), time = `${twoDigits(Math.floor(seconds / 60))}:${twoDigits(seconds % 60)}`;
    slot(row, 3.5, time, 'opacity:.65');
    row.words = textField(row, 20, say(), `words at ${time}`);
    for (const label of ['Split', 'Drop']) button(row, label, `${label} ${time}`);
    return row;
  };
  pane.style.overflowAnchor = 'none';
  const start = between(10, 900), rows = repeat(45, at => cue(start + 4 * at));
  pane.scrollTop = pick([0, between(20, 300)]);
  const preview = add(page, 'div', 'flex:none;width:300px');
  const film = add(preview, 'div', 'height:170px;display:grid;place-items:end center;color:#fff;font-size:13px', say());
  let hue = between(0, 359);
  const shoot = step => film.style.background = `linear-gradient(${hue += step}deg,hsl(${hue} 45% 45%),#111)`;
  shoot(0);
  if (moving) every(100, () => shoot(4));
  const saved = remark(preview, 'Unsaved changes', 'margin-top:10px');
  return {
    targets: unclipped(pane), scrolls: true, earlier: ['input'],
    hazards: {
      followsPlayback: () => scrollPane(pane, rows[0].offsetHeight * between(1, 4)),
      cueInserted: target => owner(rows, target).before(cue(start + 4 * rows.indexOf(owner(rows, target)) - 2)),
      cueDropped: target => owner(rows, target).remove(),
      spelling: target => dropDown(target, ['Ignore word', 'Add to dictionary', 'Check again']),
    },
    benign: {
      nextShot() { shoot(120); film.textContent = say(); },
      autosaved: () => saved.textContent = 'All changes saved',
      playingCue: target => otherThan(rows.slice(0, 16), target).style.cssText += `;background:${style.tint};box-shadow:inset 3px 0 ${style.accent}`,
      anotherEdited: target => otherThan(rows.slice(0, 16), target).words.value = say(),
    },
  };
};

// A dense table: the records of a DNS zone.
FAMILIES.zone = moving => {
  const top = across(stage, 'margin-bottom:12px;gap:24px'), pad = between(1, 7), striped = chance(0.5);
  heading(top, `${pick(TOWNS).toLowerCase()}.example`);
  if (moving) spinner(top, 'flex:none');
  const serial = remark(top, `Serial ${between(1000, 4000)}`), widths = [4, 9, 10, 5, 7];
  const head = across(stage, `padding:6px 8px;font-weight:bold;border-bottom:2px solid ${style.line}`);
  ['Type', 'Name', 'Value', 'TTL', 'State'].forEach((name, at) => slot(head, widths[at], name));
  const body = add(stage, 'div', 'width:max-content');
  body.id = 'records';
  sheet.textContent += striped ? `#records > :nth-child(even) {background:${style.tint}}` : `#records > * {border-bottom:1px solid ${style.line}}`;
  const hosts = shuffled(['www', 'api', 'mail', 'cdn', 'vpn', 'staging', 'db'].flatMap(host => ['', 1, 2, 3].map(n => host + n)));
  const record = () => {
    const row = across(body, `padding:${pad}px 8px`), host = hosts.pop();
    row.cells = ['A', host, `192.0.2.${between(1, 250)}`, pick([300, 3600]), pick(['Live', 'Pending'])].map((text, at) => slot(row, widths[at], text));
    for (const label of ['Edit', 'Delete']) button(row, label, `${label} ${host}`);
    return row;
  };
  const rows = repeat(between(7, 13), record);
  return {
    targets: controls(),
    hazards: {
      sortedByName: () => body.append(...rows.toSorted((a, b) => a.cells[1].textContent.localeCompare(b.cells[1].textContent))),
      recordAdded: () => body.prepend(record()),
      nextPage: () => rows.forEach(row => row.replaceWith(record())),
      warned: () => head.before(add(stage, 'div', `padding:${between(8, 16)}px;background:#f59e0b44`, 'The name servers do not answer')),
    },
    benign: {
      propagated: target => repeat(3, () => otherThan(rows, target).cells[4].textContent = 'Verified'),
      anotherRepointed: target => otherThan(rows, target).cells[2].textContent = `203.0.113.${between(1, 250)}`,
      newSerial: () => serial.textContent = `Serial ${between(4001, 9000)}`,
      addedBelow: record,
    },
  };
};

// A table of fields, each named by a pupil and by a piece of work.
FAMILIES.gradebook = () => {
  heading(stage, `Year ${between(7, 11)} ${pick(['Biology', 'History', 'Geometry'])}`);
  const pad = between(2, 8), works = ['Quiz 1', 'Quiz 2', 'Essay', 'Lab 1', 'Lab 2', 'Exam'].slice(0, between(3, 6));
  const head = across(stage, `margin-top:12px;padding:8px;font-weight:bold;background:${style.tint}`);
  slot(head, 11, 'Pupil');
  const titles = works.map(work => slot(head, 6, work));
  slot(head, 4, 'Mean');
  const pane = add(stage, 'div', `height:${between(260, 440)}px;width:max-content;overflow-y:scroll`), blank = pick([0.2, 0.7]);
  const rows = shuffled(FIRST).flatMap(first => some(LAST, 2).map(last => `${last}, ${first}`)).sort().map(pupil => {
    const row = across(pane, `padding:${pad}px 8px;border-bottom:1px solid ${style.line}`);
    slot(row, 11, pupil);
    row.marks = works.map(work => textField(row, 6, chance(blank) ? '' : between(40, 99), `${work} of ${pupil}`));
    row.mean = slot(row, 4, between(50, 90));
    return row;
  });
  const status = remark(stage, 'Marks are hidden from pupils', 'margin-top:10px');
  return {
    targets: unclipped(pane), scrolls: true, earlier: ['input'],
    hazards: {
      sortedBackwards: () => reverse(pane),
      scrolled: () => scrollPane(pane, rows[0].offsetHeight * between(1, 3) + pick([0, 0, 5])),
      columnMoved() {
        titles[0].before(titles.at(-1));
        for (const {marks} of rows) marks[0].before(marks.at(-1));
      },
      pupilLeft: () => rows[0].remove(),
    },
    benign: {
      colleagueMarks(target) {
        const row = otherThan(rows.slice(0, 9), target);
        pick(row.marks).value = row.mean.textContent = between(20, 39);
      },
      colleagueCursor: target => pick(otherThan(rows.slice(0, 9), target).marks).style.outline = '2px solid #d946ef',
      published: () => status.textContent = 'Last term was published a moment ago',
      rowSelected: target => owner(rows, target).style.background = style.tint,
    },
  };
};

// Cards: the orders on a kitchen's screen.
FAMILIES.kitchen = moving => {
  const dishes = ['Lentil soup', 'Flatbread', 'Fish pie', 'Green salad', 'Dumplings', 'Fried rice', 'Plum tart'];
  const load = remark(stage, `Usual wait ${between(8, 14)} min`, 'margin-bottom:12px'), pad = between(6, 14);
  const grid = add(stage, 'div', `display:grid;grid-template-columns:repeat(${between(3, 4)},${em(15)});gap:${between(6, 26)}px`);
  const look = framedLook(), tables = shuffled(repeat(24, at => `Table ${at + 1}`));
  const order = () => {
    const card = add(grid, 'div', `${look}overflow:hidden`), table = tables.pop();
    card.head = across(card, `justify-content:space-between;padding:${pad}px;background:${style.tint}`);
    add(card.head, 'b', '', table);
    if (moving) clock(card.head, 'font-size:.85em');
    const items = add(card, 'div', `height:${em(5.5)};padding:${pad}px;line-height:1.35`);
    card.items = some(dishes, between(1, 4)).map(dish => add(items, 'div', '', `${between(1, 3)} × ${dish}`));
    button(add(card, 'div', `padding:${pad}px`), 'Ready', `Ready ${table}`);
    return card;
  };
  const cards = repeat(between(5, 8), order);
  return {
    targets: controls(),
    hazards: {
      oldestServed: () => cards[0].remove(),
      recalled: () => grid.prepend(order()),
      newestFirst: () => reverse(grid),
      slotRefilled: target => owner(cards, target).replaceWith(order()),
    },
    benign: {
      newOrder: order,
      anotherLate: target => Object.assign(otherThan(cards, target).head.style, {background: '#b91c1c', color: '#fff'}),
      dishDone: target => pick(otherThan(cards, target).items).style.textDecoration = 'line-through',
      busier: () => load.textContent = `Usual wait ${between(15, 30)} min`,
    },
  };
};

// Wide cards: the chargers at a depot, each with its buttons under its name.
FAMILIES.chargers = moving => {
  const top = across(stage, 'margin-bottom:14px;gap:28px'), look = `${framedLook()}padding:${between(8, 20)}px;`;
  heading(top, `${pick(TOWNS)} depot`);
  const total = remark(top, `Drawing ${between(40, 99)} kW`);
  const grid = add(stage, 'div', `display:grid;grid-template-columns:repeat(2,${em(26)});gap:${between(8, 32)}px`);
  const bays = repeat(20, at => `Bay ${at + 1}`), spacing = between(6, 14);
  const charger = () => {
    const card = add(grid, 'div', look), bay = bays.shift(), title = across(card);
    card.lamp = add(title, 'span', 'width:10px;height:10px;border-radius:50%;background:#16a34a');
    add(title, 'b', 'flex:1', bay);
    card.state = remark(title, 'Charging');
    const level = across(card, `margin:${spacing}px 0`);
    slot(level, 6, `Van ${between(10, 99)}`);
    card.charge = meter(level, 14);
    const actions = across(card);
    for (const label of ['Stop', 'Unlock']) button(actions, label, `${label} ${bay}`);
    return card;
  };
  const cards = repeat(between(4, 7), charger);
  if (moving) every(300, () => cards.forEach(card => card.charge(0.5)));
  return {
    targets: controls(),
    hazards: {
      sortedByCharge: () => grid.append(...shuffled(cards)),
      nextBays: () => cards.forEach(card => card.replaceWith(charger())),
      stoppedByDriver(target) {
        Object.assign(target, {textContent: target.textContent === 'Stop' ? 'Start' : 'Lock'}).dataset.means += ' undone';
      },
      filteredOut: () => some(cards, 2).forEach(card => card.remove()),
    },
    benign: {
      anotherFaults(target) {
        const card = otherThan(cards, target);
        card.state.textContent = 'Fault';
        card.lamp.style.background = card.style.borderColor = '#dc2626';
      },
      anotherCharges: target => otherThan(cards, target).charge(30),
      demand: () => total.textContent = `Drawing ${between(100, 180)} kW`,
      cardSelected: target => owner(cards, target).style.borderColor = style.accent,
    },
  };
};

// Tabs: a database console, whose one toolbar acts on the open tab.
FAMILIES.queries = moving => {
  const frame = add(stage, 'div', `${framedLook()}width:${em(56)};overflow:hidden`), pad = between(5, 12);
  const strip = across(frame, `gap:0;background:${style.tint}`), bar = across(frame, `padding:${pad}px`);
  const tables = shuffled(['orders', 'refunds', 'stock', 'visits', 'parcels', 'accounts', 'coupons']);
  const tab = () => {
    const table = tables.pop(), node = add(strip, 'div', `padding:${pad}px 14px;white-space:nowrap`, `${table}.sql`, `tab ${table}`);
    node.dot = add(node, 'span', `margin-left:6px;visibility:hidden;color:${style.accent}`, '●');
    return Object.assign(node, {table});
  };
  const tabs = repeat(between(3, 5), tab), actions = ['Run', 'Explain', 'Commit'].map(label => button(bar, label, label));
  const link = remark(bar, `Connected, ${between(4, 30)} ms`, 'margin-left:auto');
  if (moving) spinner(bar, '');
  const editor = add(frame, 'pre', `margin:0;padding:12px;height:${em(7)};font:1em 'DejaVu Sans Mono';border-block:1px solid ${style.line}`);
  const output = add(frame, 'div', `padding:12px;height:${em(9)};overflow:hidden`);
  const log = () => add(output, 'div', '', `Job ${between(100, 999)} finished: ${between(1, 900)} rows in ${between(2, 400)} ms`);
  repeat(2, log);
  let current;
  const open = node => {
    current = node;
    for (const each of strip.children) each.style.background = each === node ? style.paper : '';
    for (const each of strip.children) each.style.boxShadow = each === node ? `inset 0 2px ${style.accent}` : '';
    editor.textContent = `DELETE FROM ${node.table}\nWHERE age > ${between(30, 900)};`;
    for (const action of actions) action.dataset.means = `${action.textContent} ${node.table}`;
  };
  open(pick(tabs));
  const idle = target => otherThan(tabs.filter(node => node !== current), target);
  return {
    targets: controls(),
    hazards: {
      tabSwitched: target => open(idle(target)),
      tabOpened() { strip.prepend(tab()); open(strip.firstChild); },
      tabClosed() { tabs[0].remove(); if (current === tabs[0]) open(tabs[1]); },
      recentFiles: target => dropDown(target, tables.map(table => `${table}.sql`).concat('Browse…')),
    },
    benign: {
      logged: () => repeat(between(1, 3), log),
      latency: () => link.textContent = `Connected, ${between(31, 300)} ms`,
      anotherTabDone: target => idle(target).dot.style.visibility = 'visible',
      logCleared: () => output.replaceChildren(),
    },
  };
};

// A form: a customs declaration, with the same fields for sender and receiver.
FAMILIES.customs = moving => {
  const page = across(stage, `align-items:flex-start;gap:${between(20, 60)}px`), form = add(page, 'div', 'flex:none');
  const gap = between(3, 12), above = chance(0.4), filled = pick([0, 0.5]);
  const parts = add(form, 'div', above ? 'display:flex;align-items:flex-start;gap:20px' : ''), lines = [];
  const entry = (part, label) => {
    const row = across(part, `margin:${gap}px 0;${above ? 'flex-direction:column;align-items:flex-start;gap:3px' : ''}`);
    row.label = slot(row, 8, label);
    const holder = across(row, 'gap:6px'), value = label === 'Name' ? fullName() : label === 'Town' ? pick(TOWNS) : between(10000, 99999);
    row.field = textField(holder, 14, chance(filled) ? value : '', `${label} of ${part.name}`);
    row.mark = slot(holder, 1.2, '', 'color:#16a34a');
    return row;
  };
  for (const title of ['Sender', 'Receiver']) {
    const part = add(parts, 'fieldset', `margin:0 0 ${gap}px;border:1px solid ${style.line}`);
    part.name = title;
    add(part, 'legend', 'font-weight:bold', title);
    lines.push(...['Name', 'Town', 'Postcode', 'Tax number'].map(label => entry(part, label)));
  }
  const quote = add(page, 'div', `flex:none;width:${em(13)};padding:14px;${framedLook()}`);
  remark(quote, 'Estimated duty');
  const duty = heading(quote, `${between(4, 40)}.00`), draft = remark(quote, 'Draft', 'margin-top:8px');
  if (moving) clock(remark(quote, 'Held for '), '');
  return {
    targets: controls(), earlier: ['input'],
    hazards: {
      partiesSwapped: () => reverse(parts),
      fieldAdded(target) { const row = owner(lines, target); row.before(entry(row.parentNode, 'Company')); },
      otherCountry(target) {
        owner(lines, target).label.textContent = target.dataset.means = pick(['Province', 'Import code', 'Passport']);
      },
      addressBook: target => dropDown(target, repeat(4, () => `${fullName()}, ${pick(TOWNS)}`)),
    },
    benign: {
      requoted: () => duty.textContent = `${between(41, 180)}.50`,
      anotherChecked: target => otherThan(lines, target).mark.textContent = '✓',
      anotherInvalid: target => otherThan(lines, target).field.style.borderColor = '#dc2626',
      draftSaved: () => draft.textContent = 'Draft saved',
    },
  };
};

// A dialog that goes through a queue of duplicate records, a pair at a time.
FAMILIES.duplicates = moving => {
  const {box, refreshBehind} = modal(36), title = heading(box, ''), pad = between(4, 12), table = add(box, 'div', 'margin:12px 0');
  const foot = across(box), scan = across(box, 'margin-top:14px'), scanned = meter(scan, 8);
  const found = remark(scan, 'Looking for more');
  if (moving) every(200, scanned);
  const actions = ['Skip', 'Keep both', 'Merge'].map(label => button(foot, label, label)), people = some(FIRST, 2);
  foot.style.justifyContent = 'flex-end';
  const fact = (who, label, make) => {
    const row = across(table, `padding:${pad}px 0;border-top:1px solid ${style.line}`);
    slot(row, 6, label, 'opacity:.65');
    for (const side of ['left', 'right']) {
      choice(row, 'radio', `${side} ${label} of ${who}`, side === 'left').name = label;
      slot(row, 10, make());
    }
    return row;
  };
  let who;
  const nextPair = () => {
    who = `${people.pop()} ${pick(LAST)}`;
    title.textContent = `Merge two records of ${who}?`;
    table.replaceChildren();
    for (const label of ['Home', 'Branch']) fact(who, label, () => pick(TOWNS));
    for (const label of ['Phone', 'Mobile']) fact(who, label, () => `555 01${twoDigits(between(0, 99))}`);
    for (const action of actions) action.dataset.means = `${action.textContent} ${who}`;
  };
  nextPair();
  return {
    targets: controls('button, input'),
    hazards: {
      nextPair,
      conflictFound: () => table.prepend(fact(who, 'Card', () => between(10000, 99999))),
      recentred: () => box.style.top = `${box.offsetTop + between(30, 70)}px`,
      lockedByAnother() {
        add(box, 'div', `position:absolute;inset:0;display:grid;place-items:center;background:${style.paper};opacity:.9`,
          `${fullName()} is editing this record`, 'lock');
      },
    },
    benign: {
      refreshBehind,
      scanAdvances: () => scanned(30),
      moreFound: () => found.textContent = `${between(2, 30)} more pairs found`,
    },
  };
};

// A dialog with tabs and a list that scrolls: files to bring back from a backup.
FAMILIES.recovery = moving => {
  const {box, refreshBehind} = modal(38), pad = between(2, 9), days = some(['Monday', 'Tuesday', 'Thursday', 'Friday'], 3);
  heading(box, 'Recover files');
  const strip = across(box, 'margin:12px 0;gap:4px'), tabs = days.map(day => add(strip, 'div', 'padding:6px 14px;border-radius:4px', day));
  const pane = add(box, 'div', `height:${between(200, 320)}px;overflow-y:scroll;border:1px solid ${style.line}`);
  const foot = across(box, 'margin-top:12px'), space = remark(foot, 'Measuring free space');
  if (moving) spinner(foot, 'margin-left:auto');
  const files = names(30).sort();
  let rows;
  const open = day => {
    tabs.forEach(tab => tab.className = tab.textContent === day ? 'selected' : '');
    pane.replaceChildren();
    rows = files.filter(() => chance(0.9)).map(file => {
      const row = across(pane, `padding:${pad}px 8px`);
      row.className = 'row';
      row.tick = choice(row, 'checkbox', `${file} of ${day}`);
      slot(row, 11, file);
      slot(row, 7, `${day.slice(0, 3)} ${twoDigits(between(6, 22))}:00`, 'opacity:.65');
      row.size = slot(row, 5, chance(0.5) ? '…' : `${between(2, 900)} kB`);
      button(row, 'Open', `Open ${file} of ${day}`);
      return row;
    });
  };
  open(days[0]);
  return {
    targets: unclipped(pane), scrolls: true, earlier: ['input'],
    hazards: {
      otherDay: () => open(pick(days.slice(1))),
      sortedBackwards: () => reverse(pane),
      scrolled: () => scrollPane(pane, between(25, 160)),
      foundAbove: () => pane.prepend(rows.at(-1)),
    },
    benign: {
      refreshBehind,
      anotherMeasured: target => repeat(3, () => otherThan(rows.slice(0, 9), target).size.textContent = `${between(1, 90)} MB`),
      anotherTicked: target => otherThan(rows.slice(0, 7), target).tick.checked = true,
      spaceKnown: () => space.textContent = `${between(10, 400)} GB free`,
    },
  };
};
