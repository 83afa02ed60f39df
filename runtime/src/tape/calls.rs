//! Runs a [`Native`] for each lane of a frame.

use super::kernels::map;
use super::lanes::ALIKE;
use super::machine::Frame;
use super::{Call, Host, LANES, NARROW, Register, row_of};
use crate::graph::{Native, PATH_WIDTH, flag};

impl Call {
    #[inline(always)]
    pub(super) fn run<const WIDTH: usize>(&self, frame: &mut Frame, host: &mut impl Host) {
        if !self.run_in_bulk::<WIDTH>(frame, host) {
            self.run_by_lane(frame, host);
        }
    }

    /// For all lanes at once, if it is of a kind that allows it.
    #[inline(always)]
    fn run_in_bulk<const WIDTH: usize>(&self, frame: &Frame, host: &impl Host) -> bool {
        let Self { native, args, results, .. } = self;
        let count = frame.owners.count;
        match *native {
            // It changes only an offset of zero.
            Native::Apart => {
                let [x, y, out_x, out_y] =
                    [args[0], args[1], results[0], results[1]].map(|register| frame.lanes(register));
                map::<WIDTH, _>(out_x, [x, y], count, |[x, y]| flag((x == 0.0) & (y == 0.0)));
                let is_unchanged = !out_x.any_positive(count);
                map::<WIDTH, _>(out_x, [x], count, |[x]| x);
                map::<WIDTH, _>(out_y, [y], count, |[y]| y);
                is_unchanged
            }
            Native::Random(_) | Native::Barrier | Native::HasTag(_) => {
                self.run_simply(frame, host);
                true
            }
            Native::Probe => {
                let (indexes, outs) = (
                    frame.lanes(args[0]),
                    frame.lanes(results[0]).varying().iter().zip(frame.lanes(results[1]).varying()),
                );
                // The probes of a column are always consecutive.
                let points = host.probes().get(row_of(indexes.get(0))..).unwrap_or_default();
                for ((x, y), point) in outs.zip(points) {
                    x.set(point[0]);
                    y.set(point[1]);
                }
                true
            }
            _ => false,
        }
    }

    /// For what costs so little that [`Call::run_by_lane`] would cost more.
    #[inline(never)]
    fn run_simply(&self, frame: &Frame, host: &impl Host) {
        let Self { native, args, results, .. } = self;
        let (count, first) = (frame.owners.count, frame.lanes(results[0]).varying());
        let is_alike = |&arg: &Register| frame.lanes(arg).mask() == ALIKE;
        let is_uniform = count > NARROW && frame.owners.is_one_bot && args.iter().all(is_alike);
        let lanes = (0..if is_uniform { 1 } else { count }).map(|lane| lane % LANES);
        match *native {
            Native::Random(key) => {
                let (occurrence, others) = (frame.lanes(args[0]), &args[1..]);
                for lane in lanes {
                    let others = others.iter().map(|&arg| frame.lanes(arg).get(lane));
                    first[lane].set(host.draw(frame.owners.bots[lane], key, occurrence.get(lane), others));
                }
            }
            Native::HasTag(set) => {
                let (entities, mut has_tag) = (frame.lanes(args[0]), host.tag_test(set));
                lanes.for_each(|lane| first[lane].set(has_tag(entities.get(lane))));
            }
            _ => {
                let [index, x, y] = [0, 1, 2].map(|place| frame.lanes(args[place]));
                let outs = [0, 1, 2, 3, 4].map(|place| frame.lanes(results[place]).varying());
                for lane in lanes {
                    let found = host.barrier(index.get(lane), [x.get(lane), y.get(lane)]);
                    outs.iter().zip(found).for_each(|(out, number)| out[lane].set(number));
                }
            }
        }
        results.iter().filter(|_| is_uniform).for_each(|&to| frame.lanes(to).fill(frame.lanes(to).get(0)));
    }

    #[inline(never)]
    fn run_by_lane(&self, frame: &mut Frame, host: &mut impl Host) {
        let Self { native, guard, args, results } = self;
        let Frame { registers, owners, args: values, .. } = frame;
        let lanes = |&register: &Register| &registers[register as usize];
        let is_uniform =
            owners.is_one_bot && args.iter().chain(guard).all(|arg| lanes(arg).uniform(owners.count).is_some());
        let mut found = [0.0; PATH_WIDTH];
        let found = &mut found[..results.len()];
        values.resize(args.len(), 0.0);
        for (lane, &bot) in owners.bots().iter().enumerate() {
            if guard.is_some_and(|guard| lanes(&guard).get(lane) == 0.0) {
                found.fill(0.0);
            } else {
                values.iter_mut().zip(args).for_each(|(value, arg)| *value = lanes(arg).get(lane));
                host.call(*native, bot, values, found);
            }
            if is_uniform {
                return results.iter().zip(found).for_each(|(to, value)| lanes(to).fill(*value));
            }
            results.iter().zip(&*found).for_each(|(to, &value)| lanes(to).varying()[lane].set(value));
        }
    }
}
