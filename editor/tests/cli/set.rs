use crate::support::*;

#[test]
fn a_new_project_checks_runs_and_is_never_overwritten() {
    let folder = Folder::with(&[]);
    for call in [&["new", "mön jeu"][..], &["check", "mön jeu"], &["run", "mön jeu/arenas/yard.ron", "--ticks", "60"]]
    {
        let reply = folder.tropism(call);
        assert!(reply.code == 0 && !reply.err.contains("warning:"), "{}", reply.err);
    }
    folder.tropism(&["new", "mön jeu"]).assert_fails(1, &["yard.ron is there already"]);
}

#[test]
fn set_writes_overrides_or_parents_and_all_or_nothing() {
    let parent = "Behaviour(params: { \"a\": 1.0 /* a */, \"on\": false })";
    let folder = Folder::with(&[("base.ron", parent), ("bot.ron", "Behaviour(extends: \"base.ron\")")]);
    folder.tropism(&["set", "bot.ron", "a=5", "om=true"]).assert_fails(2, &["no param called `om`"]);
    assert_eq!(folder.tropism(&["set", "bot.ron", "on=true"]).out, "bot.ron: on false -> true\n");
    assert_eq!(folder.tropism(&["set", "bot.ron", "bot.a=2", "--in-parent"]).out, "base.ron: a 1 -> 2\n");
    assert_eq!(folder.text("bot.ron"), "Behaviour(extends: \"base.ron\", params: { \"on\": true })");
    assert_eq!(folder.text("base.ron"), parent.replace("1.0", "2.0"));
}
