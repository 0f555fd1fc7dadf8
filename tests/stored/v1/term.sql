BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('e43177bfe90b');
CREATE TABLE assignment (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	duedate DATETIME, 
	course_id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name), 
	FOREIGN KEY(course_id) REFERENCES course (id)
);
INSERT INTO "assignment" VALUES('ff36f18c22104e59825bdcc16aaf0b34','hw1','2026-03-06 23:00:00.000000','');
INSERT INTO "assignment" VALUES('38300da4166742578373a63a90209afe','lesson',NULL,'');
INSERT INTO "assignment" VALUES('34672d83d51b49c5ae1b086f272f1c5a','ps',NULL,'');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('8dfb40307ad94c489719807b1b67a07e','missmark-2-c1','eafcbfa9233546688d12845b4b5f5aa7','GradeCell');
INSERT INTO "base_cell" VALUES('3fa5a0eb56144169a43e80d1a1763cbc','written-4-r1-recommendation','eafcbfa9233546688d12845b4b5f5aa7','GradeCell');
INSERT INTO "base_cell" VALUES('68dc008ec8364bb0830ac1427376b1b6','written-4-r1-recommendation','eafcbfa9233546688d12845b4b5f5aa7','SolutionCell');
INSERT INTO "base_cell" VALUES('7da33dc7a59e4930b146e8909eb47607','missmark-2-c1','c5d2f6f1484d495e955f0819e707d0fb','GradeCell');
INSERT INTO "base_cell" VALUES('5e2305070c5542afbf0cb80067e6d004','missmark-2-c2','c5d2f6f1484d495e955f0819e707d0fb','GradeCell');
INSERT INTO "base_cell" VALUES('640efcada5884c2dacb0edef1b2c022a','missmark-2-f1','c5d2f6f1484d495e955f0819e707d0fb','GradeCell');
INSERT INTO "base_cell" VALUES('8d583198dbca40fb9fe21cd57a8a1d11','missmark-2-d1','c5d2f6f1484d495e955f0819e707d0fb','GradeCell');
INSERT INTO "base_cell" VALUES('7723a9dc1baf4da6a7d14e7f2e1eba12','missmark-2-c3','c5d2f6f1484d495e955f0819e707d0fb','GradeCell');
INSERT INTO "base_cell" VALUES('768c023f483f4a77b8466560dd7d1809','missmark-2-c5','c5d2f6f1484d495e955f0819e707d0fb','GradeCell');
INSERT INTO "base_cell" VALUES('a467e584ddcc41d4bd6610bf6b110a5a','missmark-2-c6','c5d2f6f1484d495e955f0819e707d0fb','GradeCell');
INSERT INTO "base_cell" VALUES('44822df123154778a01debf749cb2377','missmark-2-d2','c5d2f6f1484d495e955f0819e707d0fb','GradeCell');
INSERT INTO "base_cell" VALUES('93655709761b4d7ea7ea782c6e5aacb7','missmark-2-c4','c5d2f6f1484d495e955f0819e707d0fb','GradeCell');
INSERT INTO "base_cell" VALUES('e9a463503e954e42b447f67211ea7e2e','missmark-2-c7','c5d2f6f1484d495e955f0819e707d0fb','GradeCell');
INSERT INTO "base_cell" VALUES('55dc6cf08f8c40008e5ec3fd1ad1296d','written-2-r1-recommendation','c5d2f6f1484d495e955f0819e707d0fb','GradeCell');
INSERT INTO "base_cell" VALUES('7e624437b0ee4468947abafcc324f97e','written-2-r1-recommendation','c5d2f6f1484d495e955f0819e707d0fb','SolutionCell');
INSERT INTO "base_cell" VALUES('eee8f40d514f45b683ab27f4b976d9e0','t','f5df84058ac54d36b7e719fe0f576db6','GradeCell');
INSERT INTO "base_cell" VALUES('15204613e0ef476b8bd7f15c70cbc384','why','f5df84058ac54d36b7e719fe0f576db6','GradeCell');
INSERT INTO "base_cell" VALUES('ccffaba4eca649f2aa35105f010743e7','a','f5df84058ac54d36b7e719fe0f576db6','SolutionCell');
INSERT INTO "base_cell" VALUES('d5f62add85264ce58a925386b7bb3003','why','f5df84058ac54d36b7e719fe0f576db6','SolutionCell');
CREATE TABLE comment (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_comment TEXT, 
	manual_comment TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "comment" VALUES('c8f9a17c8e144455b423401c536593ad','f5d93c0fe9b249e9b5211d9e65fc0d21','68dc008ec8364bb0830ac1427376b1b6',NULL,NULL);
INSERT INTO "comment" VALUES('6cf9bf77786b499498d093b5646419b1','1a238930ef30479c9b27c7eea4dfcd3f','68dc008ec8364bb0830ac1427376b1b6',NULL,'Name the mix.');
INSERT INTO "comment" VALUES('a6ae89b76bae46fc875e56665200ff23','3bf67190ae564eddb2db75116a3d94dd','68dc008ec8364bb0830ac1427376b1b6',NULL,NULL);
INSERT INTO "comment" VALUES('20309ff5e6574e019d8119a9e9591fe3','9ac24ff43f2d49f8b1f583769fbc66a7','68dc008ec8364bb0830ac1427376b1b6',NULL,NULL);
INSERT INTO "comment" VALUES('dd3b16df10c44cd68ba7b7474d397389','914bb9f4706b4e75bc41f622cc5cb27f','7e624437b0ee4468947abafcc324f97e',NULL,'Say why.');
INSERT INTO "comment" VALUES('598d5280866145078a725a3b47bccfe3','99d64ecfb0954c23b734da9e9e68bb87','ccffaba4eca649f2aa35105f010743e7',NULL,NULL);
INSERT INTO "comment" VALUES('cecf3f30a8e841469bb2eb4380f1bf80','99d64ecfb0954c23b734da9e9e68bb87','d5f62add85264ce58a925386b7bb3003',NULL,NULL);
CREATE TABLE course (
	id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (id)
);
INSERT INTO "course" VALUES('default_course');
CREATE TABLE grade (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_score FLOAT, 
	manual_score FLOAT, 
	extra_credit FLOAT, 
	needs_manual_grade BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "grade" VALUES('3fe771b95a8c450db57bf55e9f6da897','f5d93c0fe9b249e9b5211d9e65fc0d21','8dfb40307ad94c489719807b1b67a07e',1.665,NULL,NULL,0);
INSERT INTO "grade" VALUES('0b2b849d36ab42bea56ea674b1e6277d','f5d93c0fe9b249e9b5211d9e65fc0d21','3fa5a0eb56144169a43e80d1a1763cbc',NULL,6.0,0.5,1);
INSERT INTO "grade" VALUES('0c773cfd5e274ca6b29fb5042c286f60','1a238930ef30479c9b27c7eea4dfcd3f','8dfb40307ad94c489719807b1b67a07e',3.33,NULL,NULL,0);
INSERT INTO "grade" VALUES('e38aa5a451c74749ba49e595b4c84072','1a238930ef30479c9b27c7eea4dfcd3f','3fa5a0eb56144169a43e80d1a1763cbc',NULL,5.0,NULL,1);
INSERT INTO "grade" VALUES('4145522dc3aa4890a22d239ac097bb91','3bf67190ae564eddb2db75116a3d94dd','8dfb40307ad94c489719807b1b67a07e',NULL,NULL,NULL,1);
INSERT INTO "grade" VALUES('35dd83e3710b453aa09e0a2615bc562d','3bf67190ae564eddb2db75116a3d94dd','3fa5a0eb56144169a43e80d1a1763cbc',NULL,NULL,NULL,1);
INSERT INTO "grade" VALUES('856806167112489084c2611f0a2f2e53','9ac24ff43f2d49f8b1f583769fbc66a7','8dfb40307ad94c489719807b1b67a07e',3.33,NULL,NULL,0);
INSERT INTO "grade" VALUES('b73be629b15c40f6b51a550102727771','9ac24ff43f2d49f8b1f583769fbc66a7','3fa5a0eb56144169a43e80d1a1763cbc',NULL,3.0,NULL,1);
INSERT INTO "grade" VALUES('63359fc8c51d40b0a900306be1df2513','914bb9f4706b4e75bc41f622cc5cb27f','7da33dc7a59e4930b146e8909eb47607',2.44,NULL,NULL,0);
INSERT INTO "grade" VALUES('614f0c6f957848ac905aa31cf5a65ffa','914bb9f4706b4e75bc41f622cc5cb27f','5e2305070c5542afbf0cb80067e6d004',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('f7a3a358a2db435a9988b5497cd7e0ce','914bb9f4706b4e75bc41f622cc5cb27f','640efcada5884c2dacb0edef1b2c022a',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('5488efa669c74b62ac601f6f30f17f53','914bb9f4706b4e75bc41f622cc5cb27f','8d583198dbca40fb9fe21cd57a8a1d11',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('dfa05f9904434ba7b062b4e2f71f9177','914bb9f4706b4e75bc41f622cc5cb27f','7723a9dc1baf4da6a7d14e7f2e1eba12',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('29d0f555d61c4fcdb569d7ae89e4fe4b','914bb9f4706b4e75bc41f622cc5cb27f','768c023f483f4a77b8466560dd7d1809',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('5e6380fc0f5a446b884d3a3e9fb92779','914bb9f4706b4e75bc41f622cc5cb27f','a467e584ddcc41d4bd6610bf6b110a5a',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('69a342b92b0747ac84b92dee454ba524','914bb9f4706b4e75bc41f622cc5cb27f','44822df123154778a01debf749cb2377',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('71b31b3f6f124ed5a399ad93ca571e69','914bb9f4706b4e75bc41f622cc5cb27f','93655709761b4d7ea7ea782c6e5aacb7',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('99d6a19720694616a3a662db70ada830','914bb9f4706b4e75bc41f622cc5cb27f','e9a463503e954e42b447f67211ea7e2e',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('5cb38b04ac0a4e33b750ceb42502aa47','914bb9f4706b4e75bc41f622cc5cb27f','55dc6cf08f8c40008e5ec3fd1ad1296d',NULL,2.5,NULL,1);
INSERT INTO "grade" VALUES('ed84dde6c48d4406943da28b20321098','99d64ecfb0954c23b734da9e9e68bb87','eee8f40d514f45b683ab27f4b976d9e0',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('c5d6c582c3884825afae5ad51ca29301','99d64ecfb0954c23b734da9e9e68bb87','15204613e0ef476b8bd7f15c70cbc384',NULL,1.5,NULL,1);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('8dfb40307ad94c489719807b1b67a07e',3.33,'code');
INSERT INTO "grade_cells" VALUES('3fa5a0eb56144169a43e80d1a1763cbc',6.67,'markdown');
INSERT INTO "grade_cells" VALUES('7da33dc7a59e4930b146e8909eb47607',2.44,'code');
INSERT INTO "grade_cells" VALUES('5e2305070c5542afbf0cb80067e6d004',2.44,'code');
INSERT INTO "grade_cells" VALUES('640efcada5884c2dacb0edef1b2c022a',2.44,'code');
INSERT INTO "grade_cells" VALUES('8d583198dbca40fb9fe21cd57a8a1d11',6.09,'code');
INSERT INTO "grade_cells" VALUES('7723a9dc1baf4da6a7d14e7f2e1eba12',3.66,'code');
INSERT INTO "grade_cells" VALUES('768c023f483f4a77b8466560dd7d1809',6.1,'code');
INSERT INTO "grade_cells" VALUES('a467e584ddcc41d4bd6610bf6b110a5a',4.88,'code');
INSERT INTO "grade_cells" VALUES('44822df123154778a01debf749cb2377',4.88,'code');
INSERT INTO "grade_cells" VALUES('93655709761b4d7ea7ea782c6e5aacb7',8.53,'code');
INSERT INTO "grade_cells" VALUES('e9a463503e954e42b447f67211ea7e2e',3.66,'code');
INSERT INTO "grade_cells" VALUES('55dc6cf08f8c40008e5ec3fd1ad1296d',4.88,'markdown');
INSERT INTO "grade_cells" VALUES('eee8f40d514f45b683ab27f4b976d9e0',2.0,'code');
INSERT INTO "grade_cells" VALUES('15204613e0ef476b8bd7f15c70cbc384',2.0,'markdown');
CREATE TABLE missmark_record (
	notebook_id VARCHAR(32) NOT NULL, 
	version INTEGER NOT NULL, 
	record TEXT NOT NULL, 
	PRIMARY KEY (notebook_id)
);
INSERT INTO "missmark_record" VALUES('f5d93c0fe9b249e9b5211d9e65fc0d21',1,'{"submission": "36453dc99f30375f5aa59049bacd2206", "assignment": "28fe9d6b28d5e3ba2bff98712ed0e07d", "failed": false, "causes": [], "notes": [], "seconds_late": null, "work": {"written-4-r1-recommendation": "52149df97254", "missmark-2-c1": "ca48106b8dda"}, "overridden": []}');
INSERT INTO "missmark_record" VALUES('1a238930ef30479c9b27c7eea4dfcd3f',1,'{"submission": "1fe987af7756dc6503407d3490b4efd3", "assignment": "28fe9d6b28d5e3ba2bff98712ed0e07d", "failed": false, "causes": [], "notes": [], "seconds_late": null, "work": {"written-4-r1-recommendation": "52149df97254", "missmark-2-c1": "31611e89e557"}, "overridden": []}');
INSERT INTO "missmark_record" VALUES('3bf67190ae564eddb2db75116a3d94dd',1,'{"submission": "5e69e185c13673964674931efd76cca9", "assignment": "28fe9d6b28d5e3ba2bff98712ed0e07d", "failed": true, "causes": ["hw1.ipynb is cut short, or is not a notebook."], "notes": [], "seconds_late": null, "work": {}, "overridden": []}');
INSERT INTO "missmark_record" VALUES('9ac24ff43f2d49f8b1f583769fbc66a7',1,'{"submission": "2541798e8bccd5c6ec4cc60f72d8ac55", "assignment": "28fe9d6b28d5e3ba2bff98712ed0e07d", "failed": false, "causes": ["This was worked under the id ''001'', not ''003''. It is marked against the numbers for ''001''."], "notes": [], "seconds_late": null, "work": {"written-4-r1-recommendation": "52149df97254", "missmark-2-c1": "31611e89e557"}, "overridden": []}');
INSERT INTO "missmark_record" VALUES('914bb9f4706b4e75bc41f622cc5cb27f',1,'{"submission": "e7bbbc9eb2aec50c6fcc52f29cf50592", "assignment": "235db3e819e3e01d755dfd11fd3a8f8d", "failed": false, "causes": [], "notes": [], "seconds_late": null, "work": {"missmark-2-d2": "f152cbfe3c28", "written-2-r1-recommendation": "3f65617f22dd", "missmark-2-c2": "deedfa6dceed", "missmark-2-f1": "09f48f7e3fd8", "missmark-2-c5": "c030b77cbfc2", "missmark-2-c3": "e268ed230cb8", "missmark-2-c1": "7f8dfcf77394", "missmark-2-d1": "d4e0b9db65d0", "missmark-2-c4": "d877eca52163", "missmark-2-c6": "ac8d73368d89", "missmark-2-c7": "a19b340384d9"}, "overridden": []}');
INSERT INTO "missmark_record" VALUES('99d64ecfb0954c23b734da9e9e68bb87',1,'{"submission": "dab4375acdf2a73c580125eef88537f8", "assignment": "824fda95551394ebe5e97728c6436ee2", "failed": false, "causes": [], "notes": [], "seconds_late": 0.0, "work": {"why": "b2ccf8d10c86", "t": "09a94d6bfc8a"}, "overridden": []}');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('eafcbfa9233546688d12845b4b5f5aa7','hw1','ff36f18c22104e59825bdcc16aaf0b34','{"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}');
INSERT INTO "notebook" VALUES('c5d2f6f1484d495e955f0819e707d0fb','lesson','38300da4166742578373a63a90209afe','{"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}');
INSERT INTO "notebook" VALUES('f5df84058ac54d36b7e719fe0f576db6','ps','34672d83d51b49c5ae1b086f272f1c5a','{"display_name": "Python 3", "language": "python", "name": "python3"}');
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('68dc008ec8364bb0830ac1427376b1b6');
INSERT INTO "solution_cells" VALUES('7e624437b0ee4468947abafcc324f97e');
INSERT INTO "solution_cells" VALUES('ccffaba4eca649f2aa35105f010743e7');
INSERT INTO "solution_cells" VALUES('d5f62add85264ce58a925386b7bb3003');
CREATE TABLE source_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	locked BOOLEAN NOT NULL, 
	source TEXT, 
	checksum VARCHAR(128), 
	notebook_id VARCHAR(32), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "source_cell" VALUES('8b04b9aeb1fa4171940331c060f5817a','missmark-2-c1','code',1,'paper.show("2.c1")
### BEGIN HIDDEN TESTS
# Missmark''s judge writes this cell''s mark, shown below. The next line runs only without it.
raise RuntimeError("Not marked: use `missmark grade`, or name Missmark in nbgrader_config.py.")
### END HIDDEN TESTS','bfddf50c859600ee2f7e7946e4e550d2','eafcbfa9233546688d12845b4b5f5aa7');
INSERT INTO "source_cell" VALUES('9313254405d34478bd78bc0c7fd28d3c','written-4-r1-recommendation','markdown',0,'YOUR ANSWER HERE','cbc581eb1920491caa913606037eb58d','eafcbfa9233546688d12845b4b5f5aa7');
INSERT INTO "source_cell" VALUES('99abd46f35ef4c37ac17a30b8906d359','missmark-2-c1','code',1,'# The marks for 2.c1 appear here once this notebook is graded.
### BEGIN HIDDEN TESTS
# Missmark''s judge writes this cell''s mark, shown below. The next line runs only without it.
raise RuntimeError("Not marked: use `missmark grade`, or name Missmark in nbgrader_config.py.")
### END HIDDEN TESTS','809c4e4a7f8289f4f8ce1273aded958d','c5d2f6f1484d495e955f0819e707d0fb');
INSERT INTO "source_cell" VALUES('558ca0ababea47f287e782805c03c058','missmark-2-c2','code',1,'# The marks for 2.c2 appear here once this notebook is graded.
### BEGIN HIDDEN TESTS
# Missmark''s judge writes this cell''s mark, shown below. The next line runs only without it.
raise RuntimeError("Not marked: use `missmark grade`, or name Missmark in nbgrader_config.py.")
### END HIDDEN TESTS','643eecd09df1a52c22871c2c5931d5a5','c5d2f6f1484d495e955f0819e707d0fb');
INSERT INTO "source_cell" VALUES('4e5c972048e648608bdd840cb3795c3d','missmark-2-f1','code',1,'# The marks for 2.f1 appear here once this notebook is graded.
### BEGIN HIDDEN TESTS
# Missmark''s judge writes this cell''s mark, shown below. The next line runs only without it.
raise RuntimeError("Not marked: use `missmark grade`, or name Missmark in nbgrader_config.py.")
### END HIDDEN TESTS','b6e9b03350c37a62acb211cdc3818af9','c5d2f6f1484d495e955f0819e707d0fb');
INSERT INTO "source_cell" VALUES('62fd6e23b1c74cccb6e83092932d422c','missmark-2-d1','code',1,'# The marks for 2.d1 appear here once this notebook is graded.
### BEGIN HIDDEN TESTS
# Missmark''s judge writes this cell''s mark, shown below. The next line runs only without it.
raise RuntimeError("Not marked: use `missmark grade`, or name Missmark in nbgrader_config.py.")
### END HIDDEN TESTS','30cfb04232f1b4e502b5be20487856f7','c5d2f6f1484d495e955f0819e707d0fb');
INSERT INTO "source_cell" VALUES('880d5834bebe49a29ca8f08a7e1fca40','missmark-2-c3','code',1,'# The marks for 2.c3 appear here once this notebook is graded.
### BEGIN HIDDEN TESTS
# Missmark''s judge writes this cell''s mark, shown below. The next line runs only without it.
raise RuntimeError("Not marked: use `missmark grade`, or name Missmark in nbgrader_config.py.")
### END HIDDEN TESTS','64061dbdacec1b6ddab762541b2fe803','c5d2f6f1484d495e955f0819e707d0fb');
INSERT INTO "source_cell" VALUES('5a7d24b1120943f49b741b78a745935e','missmark-2-c5','code',1,'# The marks for 2.c5 appear here once this notebook is graded.
### BEGIN HIDDEN TESTS
# Missmark''s judge writes this cell''s mark, shown below. The next line runs only without it.
raise RuntimeError("Not marked: use `missmark grade`, or name Missmark in nbgrader_config.py.")
### END HIDDEN TESTS','2ee104d3a0f43e394f3d7e6600313dae','c5d2f6f1484d495e955f0819e707d0fb');
INSERT INTO "source_cell" VALUES('2f88fd6645ec406f985e578c858271f4','missmark-2-c6','code',1,'# The marks for 2.c6 appear here once this notebook is graded.
### BEGIN HIDDEN TESTS
# Missmark''s judge writes this cell''s mark, shown below. The next line runs only without it.
raise RuntimeError("Not marked: use `missmark grade`, or name Missmark in nbgrader_config.py.")
### END HIDDEN TESTS','2b71ba87e12800b1577b1d053dbd79a2','c5d2f6f1484d495e955f0819e707d0fb');
INSERT INTO "source_cell" VALUES('140541a2aa9f470cbf952aaa3f83859d','missmark-2-d2','code',1,'# The marks for 2.d2 appear here once this notebook is graded.
### BEGIN HIDDEN TESTS
# Missmark''s judge writes this cell''s mark, shown below. The next line runs only without it.
raise RuntimeError("Not marked: use `missmark grade`, or name Missmark in nbgrader_config.py.")
### END HIDDEN TESTS','66fd68439ddbfaf16e81be9d9e77014f','c5d2f6f1484d495e955f0819e707d0fb');
INSERT INTO "source_cell" VALUES('9429a1fff27046fa970d997112b692d1','missmark-2-c4','code',1,'# The marks for 2.c4 appear here once this notebook is graded.
### BEGIN HIDDEN TESTS
# Missmark''s judge writes this cell''s mark, shown below. The next line runs only without it.
raise RuntimeError("Not marked: use `missmark grade`, or name Missmark in nbgrader_config.py.")
### END HIDDEN TESTS','dbc4d49701b0c7a4670ded36c58114ed','c5d2f6f1484d495e955f0819e707d0fb');
INSERT INTO "source_cell" VALUES('168769be846649578c4fdac39e084b5b','missmark-2-c7','code',1,'# The marks for 2.c7 appear here once this notebook is graded.
### BEGIN HIDDEN TESTS
# Missmark''s judge writes this cell''s mark, shown below. The next line runs only without it.
raise RuntimeError("Not marked: use `missmark grade`, or name Missmark in nbgrader_config.py.")
### END HIDDEN TESTS','c6189dddd40ea4559557cbbc13cbf445','c5d2f6f1484d495e955f0819e707d0fb');
INSERT INTO "source_cell" VALUES('49ff0c41d2ea478495359d2c4456b2b4','written-2-r1-recommendation','markdown',0,'YOUR ANSWER HERE','ae6fb7e5684f1ac3d804074a972756ae','c5d2f6f1484d495e955f0819e707d0fb');
INSERT INTO "source_cell" VALUES('32fa296fe9064bb5ac01d35fdf336892','a','code',0,'# YOUR CODE HERE
raise NotImplementedError()','62627371c90471aa84c689bbb22dd577','f5df84058ac54d36b7e719fe0f576db6');
INSERT INTO "source_cell" VALUES('f44ad14eff2c4b828386860a4720f6d1','t','code',1,'assert x == 1','91120143660276d2fdf8c9e52f61e0b8','f5df84058ac54d36b7e719fe0f576db6');
INSERT INTO "source_cell" VALUES('0f9c8d80387c4ddfb0a33524e5f10ae9','why','markdown',0,'YOUR ANSWER HERE','91ce647a1fea1c5e62da5f8372244719','f5df84058ac54d36b7e719fe0f576db6');
CREATE TABLE student (
	id VARCHAR(128) NOT NULL, 
	first_name VARCHAR(128), 
	last_name VARCHAR(128), 
	email VARCHAR(128), 
	lms_user_id VARCHAR(128), 
	PRIMARY KEY (id)
);
INSERT INTO "student" VALUES('001','Alder','Avocet','sim1@example.org',NULL);
INSERT INTO "student" VALUES('002','Birch','Curlew','sim2@example.org',NULL);
INSERT INTO "student" VALUES('003','Cedar','Dunlin','sim3@example.org',NULL);
INSERT INTO "student" VALUES('004','Hazel','Finch','sim4@example.org',NULL);
INSERT INTO "student" VALUES('005','Larch','Heron','sim5@example.org',NULL);
CREATE TABLE submitted_assignment (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	student_id VARCHAR(128), 
	timestamp DATETIME, 
	extension DATETIME, 
	PRIMARY KEY (id), 
	UNIQUE (assignment_id, student_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id), 
	FOREIGN KEY(student_id) REFERENCES student (id)
);
INSERT INTO "submitted_assignment" VALUES('e52c4a1bf35441db8f9b4e94ea9dd4fd','ff36f18c22104e59825bdcc16aaf0b34','002','2026-03-08 17:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('7a8fa660cfcc46e5bbee775c65c93ca8','ff36f18c22104e59825bdcc16aaf0b34','001','2026-03-05 18:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('108447f4796640db8c59d7f5b50200e5','ff36f18c22104e59825bdcc16aaf0b34','004','2026-03-05 18:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('2c16d9cd59b943878f6683dc9fca5f03','ff36f18c22104e59825bdcc16aaf0b34','003','2026-03-08 17:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('a1d4d6bd27db465c9eef5bd8327a170a','38300da4166742578373a63a90209afe','001','2027-01-02 17:46:16.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('12b756faf0d44c9492cc3d2efcc3b3be','34672d83d51b49c5ae1b086f272f1c5a','002',NULL,NULL);
CREATE TABLE submitted_notebook (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	notebook_id VARCHAR(32), 
	flagged BOOLEAN, 
	late_submission_penalty FLOAT, 
	PRIMARY KEY (id), 
	UNIQUE (notebook_id, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES submitted_assignment (id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "submitted_notebook" VALUES('f5d93c0fe9b249e9b5211d9e65fc0d21','e52c4a1bf35441db8f9b4e94ea9dd4fd','eafcbfa9233546688d12845b4b5f5aa7',0,NULL);
INSERT INTO "submitted_notebook" VALUES('1a238930ef30479c9b27c7eea4dfcd3f','7a8fa660cfcc46e5bbee775c65c93ca8','eafcbfa9233546688d12845b4b5f5aa7',0,NULL);
INSERT INTO "submitted_notebook" VALUES('3bf67190ae564eddb2db75116a3d94dd','108447f4796640db8c59d7f5b50200e5','eafcbfa9233546688d12845b4b5f5aa7',1,NULL);
INSERT INTO "submitted_notebook" VALUES('9ac24ff43f2d49f8b1f583769fbc66a7','2c16d9cd59b943878f6683dc9fca5f03','eafcbfa9233546688d12845b4b5f5aa7',0,NULL);
INSERT INTO "submitted_notebook" VALUES('914bb9f4706b4e75bc41f622cc5cb27f','a1d4d6bd27db465c9eef5bd8327a170a','c5d2f6f1484d495e955f0819e707d0fb',0,NULL);
INSERT INTO "submitted_notebook" VALUES('99d64ecfb0954c23b734da9e9e68bb87','12b756faf0d44c9492cc3d2efcc3b3be','f5df84058ac54d36b7e719fe0f576db6',0,NULL);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
COMMIT;
