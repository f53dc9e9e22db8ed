// Families of page whose failures nobody has read. page.js says what a family is.
// Once one has been read, move the file to tuning/ and write new families here.

const PLACES = 'Ashby Birchmoor Coldwell Dunmere Elmstead Fernlow Gorsey Hartfold Ivybank Kestrow'.split(' ');
const someOf = (list, low, high) => shuffled(list).slice(0, between(low, high));
const peopleOf = count => shuffled(FIRST).slice(0, count).map(first => `${first} ${pick(LAST)}`);
const hairline = () => `1px solid ${style.line}`;
const sideBySide = (parent, css = '') => add(parent, 'div', `display:flex;align-items:center;gap:.8em;${css}`);
const column = (parent, width, text = '', css = '') =>
  add(parent, 'div', `flex:none;width:${width}em;white-space:nowrap;overflow:hidden;${css}`, text);
const headline = (parent, text) => add(parent, 'div', 'font-size:1.25em;font-weight:bold;margin-bottom:.6em', text);
const smallPrint = (parent, text = '') => add(parent, 'div', 'opacity:.65;height:1.4em;margin-top:.4em;white-space:nowrap', text);
const recordOf = node => node.closest('[data-record]');
const fellowsOf = node => [...recordOf(node).parentNode.children].filter(other => other !== recordOf(node));
const nextDoor = node => recordOf(node).nextElementSibling || recordOf(node).previousElementSibling;
const controlsIn = node => [...node.querySelectorAll('[data-means]')];
const sortRecords = (parent, key) => parent.append(...[...parent.children].sort((a, b) => key(a).localeCompare(key(b))));

// Makes `node` a row, card or panel whose controls are named by the text of `label`.
function asRecord(node, label) {
  node.dataset.record = label.textContent;
  node.label = label;
  for (const control of controlsIn(node)) control.dataset.means += ` | ${label.textContent}`;
  return node;
}

function renameRecord(node, name) {
  for (const control of controlsIn(node)) control.dataset.means = `${control.dataset.means.split(' | ')[0]} | ${name}`;
  node.label.textContent = node.dataset.record = name;
}

function relabelControl(control, label) {
  control.textContent = label;
  control.dataset.means = `${label} | ${recordOf(control).dataset.record}`;
}

function entryBox(parent, width, value, means) {
  return Object.assign(add(parent, 'input', `box-sizing:border-box;flex:none;width:${width}em`, '', means), {value});
}

function fillingBar(parent, width, moving) {
  const track = column(parent, width, '', `height:6px;border-radius:3px;background:${style.line}`);
  let share = between(5, 60);
  const fill = add(track, 'div', `height:100%;width:${share}%;background:${style.accent}`);
  if (moving) every(200, () => fill.style.width = `${share = (share + 0.7) % 100}%`);
}

function floatOver(target, lines) {
  const box = target.getBoundingClientRect();
  const sheet = add(document.body, 'div', `position:fixed;left:${box.left - between(8, 60)}px;top:${box.top - between(6, 40)}px;
    min-width:${box.width + 90}px;min-height:${box.height + 50}px;background:${style.paper};border:${hairline()};
    border-radius:4px;box-shadow:0 4px 14px #0005`, '', 'popover');
  for (const text of lines) add(sheet, 'div', 'padding:.5em 1em', text);
}

function centredDialog(width) {
  add(stage, 'div', `position:fixed;inset:0;background:${pick(['#0003', '#0007'])}`, '', 'behind');
  return add(stage, 'div', `position:fixed;left:${between(380, 700)}px;top:${between(130, 280)}px;width:${width}em;
    padding:${between(12, 28)}px;background:${style.paper};border:${hairline()};border-radius:${pick([0, 6, 12])}px;
    box-shadow:0 8px 30px #0006`);
}

// A library's loans: a scrolling table.
FAMILIES.libraryLoans = () => {
  headline(stage, 'Items on loan');
  const pad = between(1, 9), ruled = chance(0.6), widths = [15, 11, 6];
  const head = sideBySide(stage, `font-weight:bold;padding:4px;border-bottom:${hairline()}`);
  ['Title', 'Borrower', 'Due'].forEach((text, i) => column(head, widths[i], text));
  const body = add(stage, 'div', `height:${between(260, 420)}px;overflow-y:auto;overflow-anchor:none`);
  const titles = ['A Year in', 'The Road to', 'Letters from', 'Birds of'].flatMap(start => PLACES.map(place => `${start} ${place}`));
  for (const title of someOf(titles, 28, 36)) {
    const row = sideBySide(body, `padding:${pad}px 4px;${ruled ? `border-bottom:${hairline()}` : ''}`);
    const label = column(row, widths[0], title);
    column(row, widths[1], peopleOf(1)[0]);
    row.due = column(row, widths[2], `${between(1, 28)} May`);
    button(row, 'Renew', 'Renew');
    button(row, 'Return', 'Return');
    asRecord(row, label).className = 'row';
  }
  const foot = smallPrint(stage, 'Catalogue checked 4 minutes ago');
  return {
    targets: controlsIn(body),
    scrolls: true,
    hazards: {
      sortedByTitle: () => sortRecords(body, row => row.dataset.record),
      firstReturned: () => body.firstChild.remove(),
      scrolledByRows: () => body.scrollTop += body.firstChild.offsetHeight * between(1, 4),
    },
    benign: {
      neighbourRenewed: target => nextDoor(target).due.textContent = `${between(1, 28)} June`,
      rowSelected: target => recordOf(target).style.background = `${style.accent}30`,
      lastReturned: () => body.lastChild.remove(),
      checked: () => foot.textContent = 'Catalogue checked just now',
    },
  };
};

// A greenhouse's beds: a grid of cards with gauges.
FAMILIES.greenhouse = moving => {
  headline(stage, 'Irrigation');
  const grid = add(stage, 'div', `display:grid;grid-template-columns:repeat(${between(3, 4)},15em);gap:${between(4, 26)}px`);
  const look = `padding:${between(6, 16)}px;border-radius:6px;${pick([`border:${hairline()}`, `background:${style.tint}`])}`;
  const crops = shuffled('Basil Chard Chives Cress Fennel Kale Leeks Mint Peppers Radish Rocket Sorrel'.split(' '));
  const bed = crop => {
    const card = add(grid, 'div', look), label = add(card, 'b', '', crop);
    card.reading = smallPrint(card, `Moisture ${between(20, 49)}%`);
    fillingBar(sideBySide(card, 'margin:.6em 0'), 11, moving);
    button(card, 'Water now', 'Water now');
    return asRecord(card, label);
  };
  crops.slice(0, between(6, 10)).forEach(bed);
  const foot = smallPrint(stage, 'Tank at 82%');
  return {
    targets: controlsIn(grid),
    hazards: {
      driestFirst: () => sortRecords(grid, card => card.reading.textContent),
      bedAdded: () => grid.prepend(bed(crops[10])),
      valveOpened: target => relabelControl(target, 'Close valve'),
      replanted: target => renameRecord(recordOf(target), crops[11]),
    },
    benign: {
      otherReadings: target => someOf(fellowsOf(target), 1, 4).forEach(card => card.reading.textContent = `Moisture ${between(50, 90)}%`),
      neighbourWatering: target => relabelControl(controlsIn(nextDoor(target))[0], 'Close valve'),
      bedAppended: () => bed(crops[10]),
      tank: () => foot.textContent = 'Tank at 79%, refilling',
    },
  };
};

// A repair shop's jobs: a list of two-line entries.
FAMILIES.repairShop = moving => {
  const top = sideBySide(stage, 'margin-bottom:.6em'), count = column(top, 14, 'Open jobs', 'font-weight:bold');
  entryBox(top, 13, '').placeholder = 'Note for the day';
  const list = add(stage, 'div'), pad = between(2, 12), width = between(20, 34), ruled = chance(0.5);
  const people = peopleOf(12), faults = ['Worn chain', 'Brakes rub', 'Flat rear tyre', 'Gears slip', 'Yearly service'];
  const job = name => {
    const row = sideBySide(list, `padding:${pad}px 6px;${ruled ? `border-top:${hairline()}` : ''}`);
    const words = column(row, width), label = add(words, 'b', '', name);
    row.fault = smallPrint(words, pick(faults));
    const slot = column(row, 2, '', 'height:22px');
    if (moving && chance(0.4)) spinner(slot, '');
    button(row, 'Mark ready', 'Mark ready');
    row.className = 'row';
    return asRecord(row, label);
  };
  people.slice(0, between(5, 9)).forEach(job);
  return {
    targets: controlsIn(list),
    earlier: ['input'],
    hazards: {
      urgentJob: () => list.prepend(job(people[10])),
      collected: target => recordOf(target).remove(),
      tradedPlaces: target => (recordOf(target).previousElementSibling || list.lastChild).before(recordOf(target)),
      customerCard: target => floatOver(target, [people[11], '3 earlier visits', 'Send a message']),
    },
    benign: {
      jobBooked: () => job(people[10]),
      neighbourWaits: target => nextDoor(target).fault.textContent = 'Waiting for parts',
      otherDone: target => pick(fellowsOf(target)).style.opacity = 0.4,
      counted: () => count.textContent = `Open jobs (${list.children.length})`,
    },
  };
};

// A week's hours: a table of fields, each named by its row and its column.
FAMILIES.timesheet = () => {
  const week = between(10, 40), title = headline(stage, `Hours for week ${week}`), gap = `gap:${between(2, 14)}px`;
  const days = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri'], head = sideBySide(stage, `${gap};font-weight:bold`);
  ['Project', ...days, 'Total'].forEach((text, i) => column(head, i ? 6 : 13, text));
  const body = add(stage, 'div'), pad = between(1, 7), places = shuffled(PLACES);
  const project = place => {
    const row = sideBySide(body, `${gap};padding:${pad}px 0`);
    const label = column(row, 13, `${place} ${pick(['survey', 'bridge', 'depot'])}`);
    const boxes = days.map(day => entryBox(row, 6, chance(0.4) ? between(1, 8) : '', day)), total = column(row, 6);
    (row.sum = () => total.textContent = `${boxes.reduce((sum, box) => sum + Number(box.value), 0)} h`)();
    return asRecord(row, label);
  };
  places.slice(0, between(4, 8)).forEach(project);
  const foot = smallPrint(stage, 'Not saved yet');
  return {
    targets: controlsIn(body),
    hazards: {
      alphabetical: () => sortRecords(body, row => row.dataset.record),
      projectAssigned: () => body.prepend(project(places[9])),
      reassigned: target => renameRecord(recordOf(target), `${places[8]} survey`),
      lockWarning: () => title.after(add(stage, 'div', `padding:.7em;margin-bottom:.5em;background:${style.tint}`, `Week ${week} closes today`)),
    },
    benign: {
      hoursImported(target) {
        const row = pick(fellowsOf(target));
        someOf(controlsIn(row), 1, 3).forEach(box => box.value = 7.5);
        row.sum();
      },
      neighbourFocused: target => pick(controlsIn(nextDoor(target))).focus(),
      projectAppended: () => project(places[9]),
      saved: () => foot.textContent = 'All hours saved',
    },
  };
};

// A hotel's open bills: one tab for each room, over panels that are alike.
FAMILIES.guestBills = moving => {
  const floor = between(1, 6), guests = peopleOf(7), pad = `padding:${between(4, 10)}px ${between(8, 18)}px`;
  const strip = sideBySide(stage, `gap:0;white-space:nowrap;border-bottom:${hairline()}`);
  const tab = i => Object.assign(add(strip, 'div', `${pad};border-bottom:3px solid transparent`, `Room ${floor}0${i + 1}`, `room ${i}`), {i});
  const tabs = Array.from({length: between(3, 5)}, (_, i) => tab(i));
  const panel = add(stage, 'div', `width:32em;padding:${between(8, 22)}px`), label = headline(panel, '');
  const sums = ['Nights', 'Breakfast', 'Laundry', 'Parking'].map(item => {
    const row = sideBySide(panel, 'padding:.3em 0');
    column(row, 20, item);
    return column(row, 6, '', 'text-align:right');
  });
  const actions = sideBySide(panel, 'margin-top:1em');
  for (const text of ['Add charge', 'Check out']) button(actions, text, text);
  asRecord(panel, label);
  let open;
  const show = chosen => {
    open = chosen;
    tabs.forEach(each => each.style.borderBottomColor = each === open ? style.accent : 'transparent');
    sums.forEach(sum => sum.textContent = `${between(8, 240)}.00`);
    renameRecord(panel, `${open.textContent}: ${guests[open.i]}`);
  };
  show(pick(tabs));
  const foot = sideBySide(stage, `border-top:${hairline()};padding:.5em`), desk = column(foot, 22, 'Card reader idle');
  if (moving) clock(foot, '');
  const closed = target => tabs.filter(each => each !== open && each !== target);
  return {
    targets: [...tabs, ...controlsIn(panel), ...controlsIn(panel)],
    hazards: {
      otherRoom: target => show(pick(closed(target))),
      tabOpenedFirst: () => strip.prepend(tab(6)),
      chargePosted: () => actions.before(add(panel, 'div', 'padding:.5em 0', 'Minibar, posted by housekeeping')),
      roomMenu: target => floatOver(target, ['Move room', 'Split bill', 'Print']),
    },
    benign: {
      tabOpenedLast: () => tab(6),
      otherTabFlagged: target => pick(closed(target)).style.background = '#e0a00055',
      readerBusy: () => desk.textContent = 'Card reader in use at desk 2',
    },
  };
};

// Booking a parcel: a form beside a quote.
FAMILIES.parcelBooking = moving => {
  headline(stage, 'Send a parcel');
  const page = sideBySide(stage, `align-items:start;gap:${between(20, 70)}px`), form = add(page, 'div');
  const above = chance(0.5), gap = between(4, 18);
  const field = text => {
    const row = above ? add(form, 'div', `margin-bottom:${gap}px`) : sideBySide(form, `margin-bottom:${gap}px`);
    const label = column(row, 12, text, 'line-height:1.6');
    entryBox(row, 18, '', 'field');
    return asRecord(row, label);
  };
  ['Sender name', 'Sender postcode', 'Receiver name', 'Receiver postcode', 'Weight in kg', 'Contents'].forEach(field);
  const quote = add(page, 'div', `width:16em;padding:1em;background:${style.tint}`), price = headline(quote, 'From 6.40');
  const pickup = smallPrint(quote, 'Next pickup 14:00');
  if (moving) spinner(quote, 'margin-top:8px');
  const foot = smallPrint(stage);
  return {
    targets: controlsIn(form),
    earlier: ['input'],
    hazards: {
      companyAsked: () => form.prepend(field('Company')),
      returnParcel: () => form.prepend(form.children[2], form.children[3]),
      otherQuestion: target => renameRecord(recordOf(target), pick(['Customs value', 'Locker number'])),
      savedAddresses: target => floatOver(target, someOf(PLACES, 3, 4).map(place => `${between(1, 90)} ${place} Lane`)),
    },
    benign: {
      requoted() {
        price.textContent = `From ${between(7, 30)}.90`;
        pickup.textContent = 'Next pickup 16:30';
      },
      otherFilled: target => controlsIn(pick(fellowsOf(target)))[0].value = between(10, 99999),
      neighbourInvalid: target => controlsIn(nextDoor(target))[0].style.borderColor = '#d22',
      draftKept: () => foot.textContent = 'We have kept a draft of this booking',
    },
  };
};

// A dialog that offers firmware to one device after another.
FAMILIES.firmware = moving => {
  headline(stage, 'Devices');
  const devices = shuffled(PLACES).map(place => `${place} sensor ${between(1, 9)}`);
  const states = devices.map(device => {
    const row = sideBySide(stage, `padding:.7em 0;border-bottom:${hairline()}`);
    column(row, 16, device);
    return column(row, 40, 'Online');
  });
  const box = centredDialog(between(28, 36)), label = headline(box, `Update ${devices[0]}?`);
  const words = add(box, 'div', 'margin-bottom:.8em', `Version 4.${between(1, 19)} is ready. The device will restart and miss a few readings.`);
  if (moving) fillingBar(box, 20, true);
  const actions = sideBySide(box, `margin-top:${between(8, 26)}px;justify-content:${pick(['end', 'start'])}`);
  for (const text of ['Skip', 'Install']) button(actions, text, text);
  asRecord(box, label);
  return {
    targets: controlsIn(box),
    hazards: {
      nextDevice: () => renameRecord(box, `Update ${devices[1]}?`),
      batteryWarning: () => words.after(add(box, 'div', 'padding:.8em;background:#e0a00044', 'The battery is low. Connect power first.')),
      buttonsTraded: () => actions.append(actions.firstChild),
      connectionLost: target => floatOver(target, ['The connection was lost', 'Try again']),
    },
    benign: {
      statesBehind: () => someOf(states.slice(1), 2, 5).forEach(state => state.textContent = pick(['Asleep', 'Updating', 'Offline'])),
      deviceFound: () => add(stage, 'div', 'position:relative;z-index:-1;padding:.7em 0', 'New sensor, not paired'),
      otherFocused: target => controlsIn(box).find(control => control !== target).focus(),
    },
  };
};

// An auction's lots: wide cards with pictures and running clocks.
FAMILIES.auction = moving => {
  headline(stage, 'Closing soon');
  const shelf = sideBySide(stage, `align-items:start;gap:${between(8, 30)}px`), first = between(100, 800), pad = between(6, 14);
  const goods = shuffled(['Oak chest', 'Brass lamp', 'Wall clock', 'Tea set', 'Wool rug', 'Writing desk', 'Sea chart']);
  const lot = i => {
    const card = add(shelf, 'div', `flex:none;width:13em;padding:${pad}px;border:${hairline()};border-radius:4px`);
    card.picture = add(card, 'div', `height:7em;margin-bottom:.6em;
      background:linear-gradient(${between(0, 359)}deg,hsl(${between(0, 359)} 40% 55%),hsl(${between(0, 359)} 35% 30%))`);
    const label = column(card, 13, `Lot ${first + i}: ${goods[i]}`);
    card.bid = smallPrint(card, `Top bid ${between(10, 49)}0`);
    if (moving) clock(smallPrint(card, 'Open for '), '');
    const actions = sideBySide(card, 'margin-top:.7em;gap:4px');
    for (const text of ['Bid', 'Watch']) button(actions, text, text);
    return asRecord(card, label);
  };
  Array.from({length: between(3, 5)}, (_, i) => lot(i));
  const foot = smallPrint(stage, '31 people are bidding');
  return {
    targets: controlsIn(shelf),
    hazards: {
      lotClosed() {
        shelf.firstChild.remove();
        lot(5);
      },
      cheapestFirst: () => sortRecords(shelf, card => card.bid.textContent),
      substituted: target => recordOf(target).replaceWith(lot(6)),
    },
    benign: {
      neighbourOutbid: target => nextDoor(target).bid.textContent = `Top bid ${between(50, 99)}0`,
      otherPhoto: target => pick(fellowsOf(target)).picture.style.filter = 'hue-rotate(120deg)',
      lotListed: () => lot(5),
      crowd: () => foot.textContent = `${between(32, 120)} people are bidding`,
    },
  };
};

// Strings to translate: tabs of languages over a table of keys.
FAMILIES.translations = moving => {
  const strip = sideBySide(stage, 'gap:2px;margin-bottom:.7em'), languages = someOf(['Danish', 'Dutch', 'Finnish', 'Polish', 'Welsh'], 3, 5);
  const tabs = languages.map(text => column(strip, 9, `${text} ${between(10, 60)}%`, `padding:.5em;background:${style.tint}`));
  tabs[0].className = 'selected';
  if (moving) spinner(strip, '');
  const body = add(stage, 'div', `height:${between(240, 380)}px;overflow-y:auto;overflow-anchor:none;border:${hairline()}`);
  const keys = ['open', 'share', 'print', 'rename'].flatMap(verb => THINGS.slice(0, 7).map(thing => [thing, verb]));
  const pad = between(2, 8), striped = chance(0.5);
  shuffled(keys).forEach(([thing, verb], i) => {
    const row = sideBySide(body, `padding:${pad}px 8px;${striped && i % 2 ? `background:${style.tint}` : ''}`);
    const label = column(row, 11, `${thing}.${verb}`, 'font-family:DejaVu Sans Mono');
    column(row, 13, `${verb} this ${thing}`);
    row.state = column(row, 7, 'Missing', 'opacity:.65');
    add(row, 'span', `color:${style.accent};cursor:pointer;text-decoration:underline`, 'Translate', 'Translate');
    asRecord(row, label);
  });
  const nearby = target => fellowsOf(target).slice(0, 9);
  return {
    targets: controlsIn(body),
    scrolls: true,
    hazards: {
      sortedByKey: () => sortRecords(body, row => row.dataset.record),
      jumped: () => body.scrollTop += between(30, 200),
      finishedHidden: () => someOf([...body.children].slice(0, 5), 2, 3).forEach(row => row.remove()),
      keyRenamed: target => renameRecord(recordOf(target), `${recordOf(target).dataset.record.split('.')[0]}.erase`),
    },
    benign: {
      othersDrafted: target => someOf(nearby(target), 1, 4).forEach(row => row.state.textContent = 'Drafted'),
      colleagueEditing: target => nextDoor(target).style.boxShadow = `inset 3px 0 ${style.accent}`,
      otherLanguage: () => tabs[1].textContent = `${languages[1]} ${between(61, 99)}%`,
    },
  };
};

// A dialog that asks who should cover a shift, with a list inside it.
FAMILIES.shiftCover = moving => {
  headline(stage, 'Rota');
  const people = peopleOf(12), rota = add(stage, 'div', 'display:grid;grid-template-columns:repeat(6,10em)');
  const cells = Array.from({length: 48}, () => add(rota, 'div', `padding:1em .5em;border:${hairline()}`, pick(FIRST)));
  const box = centredDialog(29), title = headline(box, 'Cover for Tuesday, early shift');
  const list = add(box, 'div'), pad = between(2, 9);
  const candidate = name => {
    const row = sideBySide(list, `padding:${pad}px 0`);
    column(row, 2, name[0], `line-height:2;text-align:center;border-radius:50%;color:#fff;background:hsl(${between(0, 359)} 45% 42%)`);
    const label = column(row, 10, name);
    row.hours = column(row, 8, `${between(10, 38)} h booked`, 'opacity:.65');
    button(row, 'Ask', 'Ask');
    row.className = 'row';
    return asRecord(row, label);
  };
  people.slice(0, between(4, 7)).forEach(candidate);
  const foot = sideBySide(box, 'margin-top:.8em'), note = column(foot, 20, 'Checking who else is free', 'opacity:.65');
  if (moving) spinner(foot, '');
  return {
    targets: controlsIn(list),
    hazards: {
      fewestHoursFirst: () => sortRecords(list, row => row.hours.textContent),
      volunteer: () => list.prepend(candidate(people[10])),
      noLongerFree: target => recordOf(target).replaceWith(candidate(people[11])),
      otherShift() {
        title.textContent = 'Cover for Saturday, night shift';
        for (const control of controlsIn(list)) control.dataset.means += ' on Saturday';
      },
    },
    benign: {
      neighbourDeclined: target => nextDoor(target).hours.textContent = 'Declined',
      rotaBehind: () => someOf(cells, 3, 10).forEach(cell => cell.textContent = pick(FIRST)),
      rowSelected: target => recordOf(target).style.background = `${style.accent}30`,
      searchEnded: () => note.textContent = 'Nobody else is free',
    },
  };
};
